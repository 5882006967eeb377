import json
import shutil
from pathlib import Path

import datasets
import fsspec
import pyarrow.parquet as pq
import pytest
from huggingface_hub import DatasetCard

import infinite_world
from infinite_world import InfiniteWorld

TINY = ("--per-class", 1, "--workers", 1)
SMALL = ("3-4", *TINY)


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
    assert "100.00%" in printed and 'load_dataset("infinite_world", "3-4")' in printed
    before, old = files(), pixels(datasets.load_dataset("infinite_world", "3-4")["train"])
    assert "Up to date" in cli("build", *SMALL)
    assert "differs in seed; pass --overwrite" in cli("build", *SMALL, "--seed", 1, fails=True)
    assert files() == before
    cli("build", *SMALL, "--seed", 1, "--overwrite")
    assert not set(old) & set(pixels(datasets.load_dataset("infinite_world", "3-4")["train"]))
    assert len(list(Path("infinite_world/3-4").iterdir())) == 3


def test_a_users_files_and_edits_survive(cli):
    cli("build", *SMALL)
    own = [Path("infinite_world/3-4/train-mine.parquet"), Path("infinite_world/notes.txt"), Path("zsi/zsi.py")]
    for path in own:
        path.write_text("mine")
    with open("infinite_world/README.md", "a") as card:
        card.write("My remark.\n")
    assert "metric_path()" in cli("build", *SMALL, "--seed", 1, "--overwrite")
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert "My remark." in Path("infinite_world/README.md").read_text()
    assert datasets.load_dataset("infinite_world", "3-4")["train"].num_rows == 30


def test_a_strangers_readme_is_not_replaced(cli):
    Path("README.md").write_text("# Mine")
    assert "not an Infinite World card" in cli("build", "--out", ".", "--overwrite", *SMALL, fails=True)
    assert [path.name for path in Path().iterdir()] == ["README.md"]


@pytest.mark.parametrize("name", ["manifest.json", "3-4"])
def test_a_strangers_file_stops_the_build_before_it_writes(cli, name):
    Path(name).write_text("{}")
    assert name in cli("build", "--out", ".", "--overwrite", *SMALL, fails=True)
    assert [path.name for path in Path().iterdir()] == [name] and Path(name).read_text() == "{}"


def test_a_config_that_a_user_added_survives(cli):
    cli("build", *SMALL)
    card = DatasetCard.load("infinite_world/README.md")
    card.data.configs.append({"config_name": "3-5", "data_files": "mine.parquet"})
    card.save("infinite_world/README.md")
    datasets.Dataset.from_dict({"note": ["mine"]}).to_parquet("infinite_world/mine.parquet")
    assert "that we did not build" in cli("build", "3-5", *TINY, fails=True)
    cli("build", *SMALL, "--seed", 1, "--overwrite")
    assert datasets.load_dataset("infinite_world", "3-5")["train"]["note"][0] == "mine"


def test_several_configs_share_a_folder(cli):
    for world in (["3-4", "--size", 128], ["3-9"]):
        cli("build", *world, *TINY)
    for name, size in (("3-4", 128), ("3-9", 64), (None, 64)):
        assert datasets.load_dataset("infinite_world", name)["zero_shot"][0]["image"].width == size
    assert "is whole" in cli("verify", "--workers", 1)


def test_a_job_array_gives_the_same_files(cli, built):
    for part in ("1/2", "0/2"):
        cli("build", "--per-class", 3, "--shard", part, "--out", "array", "--workers", 1)
        with pytest.raises(FileNotFoundError, match="unfinished"):
            datasets.load_dataset("array", "3-9")
    assert infinite_world.build(out="array", per_class=3).drawn == 0
    assert len({(Path(folder) / "manifest.json").read_text() for folder in (built, "array")}) == 1


def test_verify_finds_damage_and_build_mends_it(cli, built):
    shutil.copytree(built, "infinite_world")
    train, validation, _ = sorted(Path("infinite_world/3-9").iterdir())
    train.write_bytes(train.read_bytes()[:-1] + b"!")
    validation.unlink()
    printed = cli("verify", "--workers", 1, fails=True)
    assert f"{train.name} is changed or damaged" in printed and f"{validation.name} is missing" in printed
    assert infinite_world.build(per_class=3, workers=1).drawn == 540
    assert all(path.read_bytes() == (built / "3-9" / path.name).read_bytes() for path in (train, validation))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "format must be 1"),
        ('"seed"', '"sed"', "lacks configs.3-9.seed"),
        ('"rows": 270', '"rows": "many"', r"shards\[0\].rows"),
        ('"size": 64', '"size": 6', "too small"),
        ('"3-9/train', '"../train', "not a shard"),
        ("{", "", "not a usable manifest"),
    ],
)
def test_a_bad_manifest(built, old, new, cause):
    path = Path(shutil.copytree(built, "data"), "manifest.json")
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(infinite_world.InfiniteWorldError, match=cause):
        infinite_world.build(out="data", per_class=3)


def test_a_build_at_a_url_resumes_and_replaces(cli):
    url, store = "memory://bucket/data", fsspec.filesystem("memory")
    cli("build", *SMALL, "--out", url, "--seed", 2, "--shard", "0/2")  # it is given up
    cli("build", *SMALL, "--out", url, "--seed", 1)
    cli("build", *SMALL, "--out", url, "--overwrite", "--shard", "0/3")
    assert infinite_world.build("3-4", url, per_class=1, workers=1, overwrite=True).drawn == 36
    cli("build", *SMALL, "--out", "odd [name]")
    local = {str(path.relative_to("odd [name]")): path.read_bytes() for path in files("odd [name]")}
    assert {path.removeprefix("/bucket/data/"): store.cat_file(path) for path in store.find(url)} == local
    assert "cannot use nowhere://data" in cli("build", "--out", "nowhere://data", fails=True)


def test_the_builder_class():
    builder = InfiniteWorld("3-4", per_class=1, cache_dir="cache")
    builder.download_and_prepare()
    stored = datasets.load_dataset(str(infinite_world.build("3-4", per_class=1, workers=1).path))["zero_shot"]
    assert pixels(builder.as_dataset("zero_shot")) == pixels(stored)
    assert next(iter(builder.as_streaming_dataset("zero_shot")))["captions"] == stored[0]["captions"]
    others = [
        InfiniteWorld("3-4", per_class=1, seed=1, cache_dir="cache"),
        InfiniteWorld("3-4", per_class=2, cache_dir="cache"),
    ]
    assert len({each.cache_dir for each in (builder, *others)}) == 3 and "1.0.0" in builder.cache_dir
