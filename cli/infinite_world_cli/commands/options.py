"""Several commands share these options."""

from typing import Annotated

from typer import Argument, Option

from infinite_world_evaluator.support.errors import InfiniteWorldError

WorldName = Annotated[
    str, Argument(metavar="[WORLD]", help="3-9, 3-9-256, 3-9-qa, 3-30, a range such as 3-15, or a TOML file.")
]
Seed = Annotated[int, Option(help="Each seed gives other rows.")]
Size = Annotated[int | None, Option(help="The image's side in pixels.")]
Workers = Annotated[int | None, Option(help="Processes to use.", show_default="one a core")]
Method = Annotated[str, Option(help="robust, or paper for the paper's own recipe.")]
Tolerance = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Change a tolerance, as in side=0.05.")]


def tolerances_of(settings: list[str] | None) -> dict[str, float]:
    """Turn the `NAME=VALUE` texts of `--tolerance` into a mapping from names to numbers."""
    try:
        return {name.strip(): float(value) for name, value in (each.split("=") for each in settings or ())}
    except ValueError:
        raise InfiniteWorldError(f"--tolerance takes NAME=VALUE, as in side=0.05; got {settings}") from None
