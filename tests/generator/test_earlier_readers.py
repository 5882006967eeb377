"""Another reader may reject other figures. A folder that it confirmed stays whole, and is never mixed with today's."""

import json
from pathlib import Path

import pytest

import infinite_world
from infinite_world_generator.drawing import rows
from infinite_world_generator.storage import building, shards

WORLD = infinite_world.World(counts="3-4", colors=["red"], per_class={"train": 1, "validation": 1, "zero_shot": 1})


@pytest.fixture
def build_earlier(monkeypatch):
    """Build as a release did whose reader rejected the very first figure."""

    def build(**options):
        real, verdicts = rows.read_robust, [infinite_world.Reading()]
        with monkeypatch.context() as patch:
            patch.setattr(rows, "read_robust", lambda *given: verdicts.pop() if verdicts else real(*given))
            patch.setattr(shards, "VERSIONS", "earlier")
            patch.setattr(building, "METRIC_VERSION", None)
            infinite_world.build(WORLD, workers=1, **options)

    return build


def manifest(folder="infinite_world"):
    return json.loads(Path(folder, "manifest.json").read_text())


def test_it_stays_and_is_mended_only_with_the_same_rows(build_earlier, cli):
    build_earlier()
    before = manifest()
    train, validation, _ = sorted(Path("infinite_world/3-4").iterdir())
    assert infinite_world.build(WORLD, workers=1).drawn == 0
    validation.unlink()
    assert infinite_world.build(WORLD, workers=1).drawn == 5 and manifest() == before
    assert "is whole" in cli("verify", "--workers", 1)
    train.unlink()
    with pytest.raises(infinite_world.InfiniteWorldError, match=r"differently.*--overwrite"):
        infinite_world.build(WORLD, workers=1)
    assert manifest() == before and not train.exists()
    assert infinite_world.build(WORLD, workers=1, overwrite=True).drawn == 11
    infinite_world.build(WORLD, "fresh", workers=1)
    assert manifest() == manifest("fresh") != before and not validation.exists()


def test_its_unfinished_build_is_not_resumed(build_earlier):
    build_earlier(shard=(0, 2))
    assert infinite_world.build(WORLD, workers=1).drawn == 11
    assert not list(Path("infinite_world/.building").glob("*/*"))


def test_a_misread_image_is_a_fault_only_of_todays_build(build_earlier, cli, monkeypatch):
    build_earlier()
    infinite_world.build(WORLD, "fresh", workers=1)
    monkeypatch.setattr(
        "infinite_world_generator.storage.verifying.read", lambda _: infinite_world.Reading(exception="open")
    )
    assert "misreads 11" in cli("verify", "--workers", 1)
    assert "train-000000" in cli("verify", "fresh", "--workers", 1, fails=True)
