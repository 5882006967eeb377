"""This module brings a run's record to today's format, wherever it was loaded from."""

from typing import Any

RUN_FORMAT = 2


def migrated(run: dict[str, Any], model: str) -> dict[str, Any]:
    """Return a record of one of the model's runs in today's format.

    Format 1 states no format and no name. Its pen model always searched, and its `--gate never` also kept W* at zero.
    That is not today's control, so it becomes a variant of its own, `frozen`, which cannot be trained further.
    """
    if "format" in run:
        return run
    settings = run["settings"]
    if "gate" in settings:
        settings = settings | {"gate": settings["gate"].replace("never", "frozen"), "search": True}
        model = f"{model}-{settings['gate']}"
    return {"format": RUN_FORMAT, "name": model, **run, "settings": settings}
