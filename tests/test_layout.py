"""The layout's rules that `lint-imports` does not check."""

import configparser
from collections import Counter

from helpers import ROOT

MODULES = [
    path
    for package in ROOT.glob("*/infinite_world_*")
    for path in package.rglob("*.py")
    if "build" not in path.relative_to(ROOT).parts
]


def test_no_two_modules_share_a_name():
    scripts = [path for folder in ("baselines", "benchmarks", "tests") for path in (ROOT / folder).rglob("*.py")]
    names = Counter(path.stem for path in MODULES + scripts if "9a547b7" not in path.parts)
    assert {name for name, times in names.items() if times > 1} <= {"__init__", "__main__", "conftest"}  # fixed names


def test_the_wheel_lists_every_package():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    packages = {".".join(path.parent.relative_to(ROOT).parts[1:]) for path in MODULES}
    assert packages | {"infinite_world_generator.files"} == set(setup["options"]["packages"].split())
