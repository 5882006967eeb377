"""Several commands share these options."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_harness.models.settings import Call, fields_of, with_keywords

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}

WorldName = Annotated[
    str, Argument(metavar="[WORLD]", help="A config such as 3-9 or 3-9-colors, a range such as 3-15, or a TOML file.")
]
Seed = Annotated[int, Option(help="Each seed gives other rows.")]
Size = Annotated[int | None, Option(help="The image's side in pixels.")]
Workers = Annotated[int | None, Option(help="Processes to use.", show_default="one a core")]
Method = Annotated[str, Option(help="robust, or paper for the paper's own recipe.")]
Tolerance = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Change a tolerance, as in side=0.05.")]
Model = Annotated[str, Argument(help="A name at the endpoint, or a diffusers pipeline's name or folder.")]
Task = Annotated[str, Option(help="image: it draws. svg: it writes SVG. questions: it answers about images.")]


def with_options(declared: type) -> Callable[[Call], Call]:
    """Give a command an option for each setting in a declaration. The command takes them as `**settings`."""
    # Where Python takes several types, or one that cannot be typed, the command takes these.
    special: dict[str, tuple[Any, list[str], dict[str, Any]]] = {
        "world": (str, [], {}),
        "splits": (list[str] | None, ["--split"], {"metavar": "NAME (repeatable)"}),
        "extra": (Any, [], {"parser": _json_object, "metavar": "JSON"}),
        "review": (Path | None, [], {}),
        "same_model": (bool, ["--same-model"], {}),
    }
    options = {}
    for name, field in fields_of(declared).items():
        kind, flags, parsing = special.get(name, (field.annotation, [], {}))
        options[name] = Annotated[kind, Option(*flags, help=field.description, **parsing)], field.default
    return lambda command: with_keywords(command, options)


def picture_format(path: Path, option: str) -> str:
    """Return Pillow's name for the format that a picture's suffix asks for. An error names the `option`."""
    if path.suffix.lower() not in _PICTURE_FORMATS:
        raise InfiniteWorldError(f"{option} must end with .png, .jpg or .webp, not {path.name!r}")
    return _PICTURE_FORMATS[path.suffix.lower()]


def tolerances_of(settings: list[str] | None) -> dict[str, float]:
    """Turn the `NAME=VALUE` texts of `--tolerance` into a mapping from names to numbers."""
    try:
        return {name.strip(): float(value) for name, value in (each.split("=") for each in settings or ())}
    except ValueError:
        raise InfiniteWorldError(f"--tolerance takes NAME=VALUE, as in side=0.05; got {settings}") from None


def _json_object(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise BadParameter(f"""it takes a JSON object, as in '{{"top_k": 20}}'; got {text}""")
    return fields
