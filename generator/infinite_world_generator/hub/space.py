"""This module gathers the files of the metric's Space.

This package is on no index, so the Space holds its source. The app runs from that source, and
`pip install git+<the Space's URL>` installs it.
"""

import configparser
import json
from pathlib import Path

import infinite_world_evaluator

from ..storage.shipped import ROOT

_SHIPPED = ("infinite_world.py", "dataset_card.md", "setup.cfg", "LICENSE", "zsi/zsi.py", "zsi/app.py", "zsi/README.md")


def space_files() -> dict[str, Path | bytes]:
    """Map each path in the Space to its content, or to the local file that holds it."""
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    needs = setup["options"]["install_requires"].split()
    files: dict[str, Path | bytes] = {f"infinite_world_generator/files/{name}": ROOT / name for name in _SHIPPED}
    files |= {
        name.removeprefix("zsi/"): ROOT / name for name in _SHIPPED if name not in ("dataset_card.md", "setup.cfg")
    }
    installed = Path(infinite_world_evaluator.__file__).resolve().parents[1]
    for name, folder in _packages(setup).items():
        package = installed / name if (installed / name).is_dir() and ROOT.name == "files" else ROOT / folder
        for path in sorted(package.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                files[f"{name}/{path.relative_to(package).as_posix()}"] = path
    files["requirements.txt"] = "".join(f"{need}\n" for need in needs).encode()
    files["pyproject.toml"] = f"""\
[build-system]
requires = ["setuptools>=69"]
build-backend = "setuptools.build_meta"

[project]
name = "infinite-world"
version = "{setup["metadata"]["version"]}"
requires-python = "{setup["options"]["python_requires"]}"
dependencies = {json.dumps(needs)}
scripts.infinite-world = "infinite_world_cli.main:main"

[tool.setuptools]
py-modules = ["infinite_world"]
packages.find.include = ["infinite_world_*"]
package-data."*" = ["*"]
""".encode()
    return files


def _packages(setup: configparser.ConfigParser) -> dict[str, str]:
    """Return the top-level packages that setup.cfg lists, each with its folder in a clone."""
    places = (line.split(" = ") for line in setup["options"]["package_dir"].strip().splitlines())
    return {name: folder for name, folder in places if "." not in name}
