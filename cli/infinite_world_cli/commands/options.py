"""Several commands share these options."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from infinite_world_evaluator.support.errors import InfiniteWorldError

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}

WorldName = Annotated[
    str, Argument(metavar="[WORLD]", help="A config such as 3-9 or 3-9-colors, a range such as 3-15, or a TOML file.")
]
Seed = Annotated[int, Option(help="Each seed gives other rows.")]
Size = Annotated[int | None, Option(help="The image's side in pixels.")]
Workers = Annotated[int | None, Option(help="Processes to use.", show_default="one a core")]
Method = Annotated[str, Option(help="robust, or paper for the paper's own recipe.")]
Tolerance = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Change a tolerance, as in side=0.05.")]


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
