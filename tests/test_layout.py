"""The layout's rules that `lint-imports` does not check."""

import configparser

from helpers import ROOT

MODULES = [
    path
    for package in ROOT.glob("*/infinite_world_*")
    for path in package.rglob("*.py")
    if "build" not in path.relative_to(ROOT).parts
]


def test_the_wheel_lists_every_package():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    packages = {".".join(path.parent.relative_to(ROOT).parts[1:]) for path in MODULES}
    assert packages | {"infinite_world_generator.files"} == set(setup["options"]["packages"].split())


def test_the_citation_has_the_packages_version():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    assert f"\nversion: {setup['metadata']['version']}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
