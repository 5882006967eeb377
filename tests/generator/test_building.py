import json
import shutil
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from huggingface_hub import DatasetCard

import infinite_world
from infinite_world import InfiniteWorld

SMALL = ("--per-class", 1, "--workers", 1)


def pixels(data):
    return [image.tobytes() for image in data["image"]]


def files(folder="."):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.is_file() and path.name != "lock"}


def test_the_viewers_rules(built):
    card = DatasetCard.load(built / "README.md").data
    assert card.license == "mit" and card.configs[0]["config_name"] == "3-9"
    for entry, split in zip(card.configs[0]["data_files"], card.dataset_info["splits"], strict=True):
        footers = [pq.ParquetFile(path) for path in built.glob(entry["path"])]
        assert sum(file.metadata.num_rows for file in footers) == split["num_examples"] > 100
        for file in footers:
            assert str(file.schema_arrow.field("image").type) == "struct<bytes: binary, path: string>"
            features = json.loads(file.schema_arrow.metadata[b"huggingface"])["info"]["features"]
            assert features["image"]["_type"] == "Image" and features["figure"]["_type"] == "ClassLabel"
            groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
            assert {group.num_rows for group in groups[:-1]} == {100}
            assert all(group.column(0).has_offset_index for group in groups)
            assert file.read_row_group(0)["image"][0]["bytes"].as_py().startswith(b"\x89PNG")
    assert not list(built.rglob("*.py"))


def test_a_repeat_changes_nothing_and_another_build_needs_overwrite(cli):
    printed = cli("build", *SMALL)
    assert "100.00%" in printed and 'load_dataset("infinite_world", "3-9")' in printed
    before, old = files(), pixels(datasets.load_dataset("infinite_world", "3-9")["train"])
    assert "Up to date" in cli("build", *SMALL)
    assert "differs in seed; pass --overwrite" in cli("build", *SMALL, "--seed", 1, fails=True)
    assert files() == before
    cli("build", *SMALL, "--seed", 1, "--overwrite")
    assert not set(old) & set(pixels(datasets.load_dataset("infinite_world", "3-9")["train"]))
    assert len(list(Path("infinite_world/3-9").iterdir())) == 3


def test_a_users_files_and_edits_survive(cli):
    cli("build", *SMALL)
    own = [Path("infinite_world/3-9/train-mine.parquet"), Path("infinite_world/notes.txt"), Path("zsi/zsi.py")]
    for path in own:
        path.write_text("mine")
    with open("infinite_world/README.md", "a") as card:
        card.write("My remark.\n")
    assert "metric_path()" in cli("build", *SMALL, "--seed", 1, "--overwrite")
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert "My remark." in Path("infinite_world/README.md").read_text()
    assert datasets.load_dataset("infinite_world", "3-9")["train"].num_rows == 90


def test_a_strangers_readme_is_not_replaced(cli):
    Path("README.md").write_text("# Mine")
    assert "not an Infinite World card" in cli("build", "--out", ".", "--overwrite", *SMALL, fails=True)
    assert [path.name for path in Path().iterdir()] == ["README.md"]


@pytest.mark.parametrize("name", ["manifest.json", "3-9"])
def test_a_strangers_file_stops_the_build_before_it_writes(cli, name):
    Path(name).write_text("{}")
    assert name in cli("build", "--out", ".", "--overwrite", *SMALL, fails=True)
    assert [path.name for path in Path().iterdir()] == [name] and Path(name).read_text() == "{}"


def test_a_config_that_a_user_added_survives(cli):
    cli("build", "3-4", *SMALL)
    card = DatasetCard.load("infinite_world/README.md")
    card.data.configs.append({"config_name": "3-5", "data_files": "mine.parquet"})
    card.save("infinite_world/README.md")
    datasets.Dataset.from_dict({"note": ["mine"]}).to_parquet("infinite_world/mine.parquet")
    assert "that we did not build" in cli("build", "3-5", *SMALL, fails=True)
    cli("build", "3-4", *SMALL, "--seed", 1, "--overwrite")
    assert datasets.load_dataset("infinite_world", "3-5")["train"]["note"][0] == "mine"


def test_several_configs_share_a_folder(cli):
    for world in (["3-15", "--size", 128], ["3-9-256"], ["3-9"]):
        cli("build", *world, *SMALL)
    for name, size in (("3-15", 128), ("3-9-256", 256), ("3-9", 64), (None, 64)):
        assert datasets.load_dataset("infinite_world", name)["zero_shot"][0]["image"].width == size
    assert "is whole" in cli("verify", "--workers", 1)


def test_workers_and_job_arrays_give_the_same_files(cli, built):
    cli("build", "--per-class", 3, "--workers", 7, "--out", "seven")
    for part in ("1/2", "0/2"):
        cli("build", "--per-class", 3, "--shard", part, "--out", "array", "--workers", 1)
        with pytest.raises(FileNotFoundError, match="unfinished"):
            datasets.load_dataset("array", "3-9")
    assert infinite_world.build(out="array", per_class=3).drawn == 0
    assert len({(Path(folder) / "manifest.json").read_text() for folder in (built, "seven", "array")}) == 1


def test_verify_finds_damage_and_build_mends_it(cli, built):
    shutil.copytree(built, "infinite_world")
    train, validation, _ = sorted(Path("infinite_world/3-9").iterdir())
    train.write_bytes(train.read_bytes()[:-1] + b"!")
    validation.unlink()
    printed = cli("verify", "--workers", 1, fails=True)
    assert f"{train.name} is changed or damaged" in printed and f"{validation.name} is missing" in printed
    assert infinite_world.build(per_class=3, workers=1).drawn == 540
    assert "648 rows" in cli("verify", "--workers", 1)


def test_verify_reads_the_images_again(cli, built, monkeypatch):
    monkeypatch.setattr(
        "infinite_world_generator.storage.verifying.read", lambda _: infinite_world.Reading(exception="open")
    )
    assert "train-000000" in cli("verify", built, "--workers", 1, fails=True)


def test_the_builder_class(built):
    builder = InfiniteWorld("3-9", per_class=3, cache_dir="cache")
    builder.download_and_prepare()
    stored = datasets.load_dataset(str(built), "3-9")["zero_shot"]
    assert pixels(builder.as_dataset("zero_shot")) == pixels(stored)
    assert next(iter(builder.as_streaming_dataset("zero_shot")))["captions"] == stored[0]["captions"]
    others = [InfiniteWorld(per_class=3, seed=1, cache_dir="cache"), InfiniteWorld(per_class=2, cache_dir="cache")]
    assert len({each.cache_dir for each in (builder, *others)}) == 3 and "1.0.0" in builder.cache_dir
