"""These are the files by which the Hugging Face Hub lists a benchmark, and a model's result on it.

They follow huggingface.co/docs/hub/eval-results. Nothing is uploaded here.
"""

import os
import re
from pathlib import Path

import datasets
import yaml

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import replacing, save

from ..models.exchange import png_of
from .results import Bench, ceiling_text, value_of
from .suite import SUITE, all_problems, digest, tracks_of
from .tracks import PROMPTS

_DESCRIPTION = (
    "These problems find the count at which a model stops drawing or counting lines, polygons and shapes. A score is "
    "the level at which the pass rate falls to one half. `infinite-world bench` asks them, and judges from pixels."
)


def export_suite(out: str | os.PathLike[str] = SUITE) -> Path:
    """Write the suite's problems of seed 0 as a dataset with `eval.yaml`, into a new or empty folder.

    Each task is a config, and each track a split. The witnesses are left out, so that no crawler learns the solutions.
    """
    if os.path.lexists(folder := Path(out)) and (not folder.is_dir() or any(folder.iterdir())):
        raise InfiniteWorldError(f"{folder} is not empty, so it is left alone; choose another --out")
    configs, tasks = [], []
    for task in PROMPTS:
        files = {track: f"{task}/{track}.parquet" for track in tracks_of(task)}
        for track, name in files.items():
            problems = list(all_problems(task, track))
            rows = datasets.Dataset.from_list([problem.row() for problem in problems])
            if task == "questions":
                pictures = [{"bytes": png_of(problem.image()), "path": None} for problem in problems]
                rows = rows.add_column("image", pictures, feature=datasets.Image())
            with replacing(folder / name) as draft:
                rows.to_parquet(draft, batch_size=100)
            tasks.append({"id": f"{task}-{track}", "config": task, "split": track})
        data_files = [{"split": track, "path": name} for track, name in files.items()]
        configs.append({"config_name": task, "description": digest(), "data_files": data_files})
    title = f"Infinite World {SUITE}"
    card = yaml.safe_dump({"pretty_name": title, "license": "mit", "configs": configs}, sort_keys=False)
    save(
        folder / "README.md", f"---\n{card}---\n\n# {title}\n\n{_DESCRIPTION}\n\nThe suite's digest is `{digest()}`.\n"
    )
    listing = {"name": title, "description": _DESCRIPTION, "evaluation_framework": "infinite-world", "tasks": tasks}
    save(folder / "eval.yaml", yaml.safe_dump(listing, sort_keys=False))
    return folder


def export_result(folder: str | os.PathLike[str], dataset: str) -> Path:
    """Write a bench folder's ceilings into its `.eval_results/`, for the model's repository, and return the file.

    `dataset` is the suite's repository on the Hub. A ceiling below 3 is given as 0.
    """
    result = Bench.load(folder)
    result.check_suite()
    if not result.complete:
        raise InfiniteWorldError(f"{folder} is incomplete; run `bench` on it again first")
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", dataset):
        raise InfiniteWorldError(f"the dataset must be named as USER/REPO, not {dataset!r}")
    entries = [
        {
            "dataset": {"id": dataset, "task_id": f"{result.task}-{name}"},
            "value": value_of(track),
            "notes": f"{ceiling_text(track)}; digest {digest()}, prompt seed {result.summary['prompt_seed']}",
        }
        for name, track in result.tracks.items()
        if track["ceiling"]
    ]
    path = result.folder / ".eval_results" / f"{SUITE}-{result.task}.yaml"
    save(path, yaml.safe_dump(entries, sort_keys=False, allow_unicode=True))
    return path
