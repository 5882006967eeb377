"""Infinite World makes captioned lines and polygons without end, reads them from pixels, and gives the ZSI score.

`__all__` is the public API. The packages named `infinite_world_*` are its internals.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import datasets

from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_evaluator.scoring.answer_grading import AnswerGrade, grade_answer
from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.scoring.metric import Result, reward, score
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.drawing.rows import DATASET_VERSION, make_row
from infinite_world_generator.storage.building import Build, build
from infinite_world_generator.storage.shards import Job, plan_jobs
from infinite_world_generator.storage.shipped import metric_path
from infinite_world_generator.tasks.episodes import Episode, episodes
from infinite_world_generator.tasks.prompts import prompts
from infinite_world_generator.tasks.streams import sample, stream
from infinite_world_generator.worlds import checks
from infinite_world_generator.worlds.configs import CONFIGS, WorldLike, to_world
from infinite_world_generator.worlds.features import features_of
from infinite_world_generator.worlds.world import World
from infinite_world_harness.bench.benching import bench, verify_bench
from infinite_world_harness.bench.hub import export_result, export_suite
from infinite_world_harness.bench.judging import Verdict, judge
from infinite_world_harness.bench.results import Bench
from infinite_world_harness.bench.suite import problems
from infinite_world_harness.comparing import compare
from infinite_world_harness.people.reviewing import ReviewSession
from infinite_world_harness.people.showing import overlay
from infinite_world_harness.people.sittings import Sitting
from infinite_world_harness.reporting import report
from infinite_world_harness.result_types import AnswerReport, Comparison, Report
from infinite_world_harness.rewards import ddpo_reward, flow_grpo_reward, trl_reward, verl_reward
from infinite_world_harness.running import run

__all__ = [
    "AnswerGrade",
    "AnswerReport",
    "Bench",
    "Build",
    "Comparison",
    "Episode",
    "Grade",
    "InfiniteWorld",
    "InfiniteWorldError",
    "Reading",
    "Report",
    "Result",
    "ReviewSession",
    "Sitting",
    "Target",
    "Tolerances",
    "Verdict",
    "World",
    "bench",
    "build",
    "compare",
    "ddpo_reward",
    "episodes",
    "export_result",
    "export_suite",
    "flow_grpo_reward",
    "grade_answer",
    "judge",
    "metric_path",
    "overlay",
    "problems",
    "prompts",
    "read",
    "report",
    "reward",
    "run",
    "sample",
    "score",
    "stream",
    "trl_reward",
    "verify_bench",
    "verl_reward",
]


@dataclass(eq=False)
class _Config(datasets.BuilderConfig):  # type: ignore[misc]
    """The cache is keyed by these fields and the version, so they hold all that decides a row."""

    world: str = "{}"  # as JSON
    seed: int = 0


class InfiniteWorld(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """This `datasets` builder makes the dataset in the library's cache, with no need for a built folder.

    `config_name` takes what `build` takes as its `world`, and `seed`, `size` and `per_class` mean the same as
    there. Other arguments, such as `cache_dir`, go to `datasets.DatasetBuilder`.
    """

    VERSION = datasets.Version(DATASET_VERSION)
    BUILDER_CONFIG_CLASS = _Config
    BUILDER_CONFIGS: ClassVar[list[_Config]] = [
        _Config(name=name, version=DATASET_VERSION, world=json.dumps(world.settings()))
        for name, world in CONFIGS.items()
    ]
    DEFAULT_WRITER_BATCH_SIZE = 100

    def __init__(
        self,
        config_name: WorldLike = "3-9",
        *,
        seed: int = 0,
        size: int | None = None,
        per_class: int | None = None,
        **options: Any,
    ) -> None:
        self.world = to_world(config_name, size, per_class)
        settings = {"name": self.world.name, "world": json.dumps(self.world.settings())}
        super().__init__(**settings, seed=checks.whole("seed", seed), **options)

    def _info(self) -> datasets.DatasetInfo:
        description = "Captioned parallel lines and polygons, with some counts held out. After arXiv:1807.03711."
        return datasets.DatasetInfo(description=description, features=features_of(self.world), license="MIT")

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        jobs = list(plan_jobs(self.world, self.config.seed, self.info.features.arrow_schema))
        return [
            datasets.SplitGenerator(datasets.Split(split), {"jobs": [job for job in jobs if job.split == split]})
            for split in self.world.splits
        ]

    def _generate_examples(self, jobs: list[Job]) -> Iterator[tuple[int, dict[str, Any]]]:
        for job in jobs:
            for index in job.indices:
                yield index, make_row(job.world, job.seed, job.split, index).columns()
