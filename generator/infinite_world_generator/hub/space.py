"""This module gathers the files of the metric's Space.

This package is on no index, so the Space holds its source. `pip install git+<the Space's URL>` installs that, and
a Docker Space runs the web app from it. A static Space runs nothing, and shows a page that says how to load the metric.
"""

import configparser
import json
from pathlib import Path

import infinite_world_evaluator

from ..storage.shipped import ROOT

_SHIPPED = ("infinite_world.py", "dataset_card.md", "setup.cfg", "setup.py", "LICENSE", "zsi/zsi.py", "zsi/README.md")
SHIPPED_METRIC = "infinite_world_generator/files/zsi/"
SHIPPED_CARD = f"{SHIPPED_METRIC}README.md"
SDK_KEYS = ("sdk", "sdk_version", "app_file", "app_port")  # of the card's metadata
_PORT = 7860
_COMMAND = f"python -m infinite_world_cli app --host 0.0.0.0 --port {_PORT} --drawings /tmp/drawings"
# The Hub runs the container as user 1000.
_DOCKERFILE = f"""\
FROM python:3.12-slim
RUN useradd --create-home --uid 1000 space
USER space
WORKDIR /home/space
COPY --chown=space . source
RUN pip install --user --no-cache-dir "./source[app]"
CMD {json.dumps(_COMMAND.split())}
"""
_PAGE = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>ZSI</title>
<body style="font: 17px/1.5 system-ui, sans-serif; max-width: 44em; margin: 3em auto; padding: 0 1em">
<h1>Zero-Shot Intelligence (ZSI)</h1>
<p>ZSI says how well images show the lines or polygons that their captions ask for. This Space holds the metric and the
source of Infinite World, which it needs. With this Space's URL and its owner's name:</p>
<pre>pip install git+URL</pre>
<pre>import evaluate
evaluate.load("USER/zsi").compute(predictions=images, references=captions)</pre>
<p>The metric card is README.md, among the Space's files.</p>
</body>
</html>
"""


def space_settings(runs_app: bool) -> dict[str, str | int]:
    """Return the card's metadata that makes a Space run the web app, or show a static page."""
    return {"sdk": "docker", "app_port": _PORT} if runs_app else {"sdk": "static", "app_file": "index.html"}


def space_files() -> dict[str, Path | bytes]:
    """Map each path in the Space to its content, or to the local file that holds it."""
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    needs, app_needs = setup["options"]["install_requires"], setup["options.extras_require"]["app"]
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
    files |= {"index.html": _PAGE, "Dockerfile": _DOCKERFILE.encode()}
    files["pyproject.toml"] = f"""\
[build-system]
requires = ["setuptools>=69"]
build-backend = "setuptools.build_meta"

[project]
name = "infinite-world"
version = "{setup["metadata"]["version"]}"
requires-python = "{setup["options"]["python_requires"]}"
dependencies = {json.dumps(needs.strip().splitlines())}
optional-dependencies.app = {json.dumps(app_needs.strip().splitlines())}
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
