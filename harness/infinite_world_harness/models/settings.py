"""The settings of a run are declared here, once for Python's keywords and for the command's options.

The command line imports this module at every start, so it imports nothing heavy.
"""

import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from typing_extensions import TypedDict  # pydantic takes the one from `typing` only since Python 3.12

from infinite_world_evaluator.support.errors import InfiniteWorldError

Settings = TypeVar("Settings")
Call = TypeVar("Call", bound=Callable[..., Any])


def setting(default: Any, description: str, **bounds: Any) -> Any:
    """Declare a setting's default, its help, and bounds such as `ge=1`."""
    return Field(default, description=description, **bounds)


class ModelSettings(TypedDict, total=False):
    """These settings say how to reach a model and how to ask it, whatever the prompts are."""

    base_url: Annotated[str | None, setting(None, "An OpenAI-compatible endpoint. Its key is in OPENAI_API_KEY.")]
    name: Annotated[str | None, setting(None, "What reports call the model; by default its own name.")]
    seed: Annotated[int, setting(0, "The seed from which each request's own is derived.", ge=0)]
    temperature: Annotated[float | None, setting(None, "By default the model's own.", ge=0)]
    top_p: Annotated[float | None, setting(None, "By default the model's own.", ge=0, le=1)]
    max_tokens: Annotated[int | None, setting(None, "The longest reply; by default the server's limit.", ge=1)]
    extra: Annotated[Mapping[str, Any] | None, setting(None, "More fields for each request, or keywords to pass.")]
    same_model: Annotated[bool, setting(False, "Resume even if the model looks like another than before.")]
    device: Annotated[str | None, setting(None, "Where a pipeline runs; by default on the accelerator, if any.")]
    concurrency: Annotated[int | None, setting(None, "Requests at once; by default 8 to an endpoint.", ge=1, le=1024)]
    retries: Annotated[int, setting(4, "Repeats of a request after a fault that may pass, such as 429.", ge=0)]
    timeout: Annotated[float, setting(600, "The most seconds that one request to an endpoint may take.", gt=0)]
    workers: Annotated[int | None, setting(None, "Processes that grade; by default one a core.", ge=1)]
    progress: Annotated[bool, setting(True, "Whether to show progress bars.")]


class PromptSettings(TypedDict, total=False):
    """These settings choose a world's prompts, and say how they are put."""

    world: Annotated[Any, setting("3-9", "A config's name, a range such as 3-15, or a TOML file.")]
    splits: Annotated[str | Sequence[str] | None, setting(None, "By default validation and zero_shot.")]
    per_class: Annotated[int | None, setting(None, "Prompts of each class; by default all.", ge=1)]
    limit: Annotated[int | None, setting(None, "Ask only the first so many prompts of each split.", ge=1)]
    prompt_seed: Annotated[int, setting(0, "The dataset's seed, which picks captions and images.", ge=0)]
    size: Annotated[int | None, setting(None, "The side of the questions' images, in pixels.")]
    template: Annotated[str | None, setting(None, "The text to send, with {caption} or {question} in it.")]
    samples: Annotated[int, setting(1, "Replies to each prompt.", ge=1)]


class RunSettings(PromptSettings, ModelSettings, total=False):
    """These are all the settings of `run`."""

    trained: Annotated[bool | None, setting(None, "The model was trained on this world, so classes are held out.")]
    review: Annotated[str | Path | None, setting(None, "A review sheet with verdicts, as for `score`.")]


def fields_of(declared: type) -> dict[str, FieldInfo]:
    """Return the type, default and help of each setting in a declaration."""
    hints = typing.get_type_hints(declared, include_extras=True)
    return {name: FieldInfo.from_annotation(hint) for name, hint in hints.items()}


def checked(declared: type[Settings], given: Mapping[str, Any]) -> Settings:
    """Validate a caller's keywords, and fill in the defaults."""
    if unknown := sorted(given.keys() - (known := fields_of(declared)).keys()):
        raise InfiniteWorldError(f"there is no setting {unknown[0]}; the settings are {', '.join(known)}")
    try:
        return TypeAdapter(declared).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise InfiniteWorldError(f"{first['loc'][0]} cannot be {first['input']!r:.80}: {first['msg']}") from None


def with_keywords(function: Call, keywords: Mapping[str, tuple[Any, Any]]) -> Call:
    """Make a function's signature list `keywords`, each a type and a default, in place of its `**settings`."""
    signature, only = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    added = [inspect.Parameter(name, only, default=value, annotation=kind) for name, (kind, value) in keywords.items()]
    cast(Any, function).__signature__ = signature.replace(parameters=[*own, *added])
    function.__annotations__ |= {each.name: each.annotation for each in added}
    return function


def documented(declared: type) -> Callable[[Call], Call]:
    """Show a declaration's settings in a function's signature, and at the end of its docstring's `Args`."""

    def decorate(function: Call) -> Call:
        fields = fields_of(declared)
        lines = (f"    {name}: {field.description}" for name, field in fields.items())
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
        return with_keywords(function, {name: (field.annotation, field.default) for name, field in fields.items()})

    return decorate
