"""The wheel carries the card's template and the metric from the repository's root. This module finds them."""

from pathlib import Path

from infinite_world_evaluator.support.saving import save

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parents[1]  # installed, or in a clone


def metric_path() -> str:
    """Return the path that `evaluate.load` takes to load ZSI from any folder."""
    return str(ROOT / "zsi")


def place_metric(folder: Path) -> bool:
    """Put the metric in `folder`, and say whether it is there. A file that is already there is never replaced."""
    script = (ROOT / "zsi" / "zsi.py").read_bytes()
    if folder.is_file():
        return False
    if not (folder / "zsi.py").exists():
        save(folder / "zsi.py", script)
        if not (folder / "README.md").exists():
            save(folder / "README.md", (ROOT / "zsi" / "README.md").read_bytes())
    return (folder / "zsi.py").read_bytes() == script
