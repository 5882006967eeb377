"""This command puts a world's prompts to a model, and writes the report of its replies."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .options import Workers


def run(
    model: Annotated[str, Argument(help="A name at the endpoint, or a diffusers pipeline's name or folder.")],
    task: Annotated[str, Option(help="image: it draws. svg: it writes SVG. questions: it answers about images.")],
    out: Annotated[Path, Option(help="The folder for the prompts, the replies and the report.")] = Path("run"),
    base_url: Annotated[
        str | None, Option(help="An OpenAI-compatible endpoint. Its key is read from OPENAI_API_KEY.")
    ] = None,
    world: Annotated[str, Option(help="A config's name, a range such as 3-15, or a TOML file.")] = "3-9",
    split: Annotated[
        list[str] | None, Option(help="Repeat it for several.", show_default="validation and zero_shot")
    ] = None,
    per_class: Annotated[int | None, Option(help="Prompts of each class.", show_default="all")] = None,
    limit: Annotated[int | None, Option(help="Ask only this many prompts of each split.")] = None,
    prompt_seed: Annotated[int, Option(help="The dataset's seed, which picks captions and images.")] = 0,
    size: Annotated[int | None, Option(help="The side of the questions' images, in pixels.")] = None,
    template: Annotated[str | None, Option(help="The text to send, with {caption} or {question} in it.")] = None,
    samples: Annotated[int, Option(help="Replies to each prompt.")] = 1,
    seed: Annotated[int, Option(help="The seed of the model's sampling.")] = 0,
    temperature: Annotated[float | None, Option(min=0, show_default="the server's")] = None,
    top_p: Annotated[float | None, Option(min=0, max=1, show_default="the server's")] = None,
    max_tokens: Annotated[int | None, Option(min=1, show_default="the server's")] = None,
    extra: Annotated[
        str | None, Option(metavar="JSON", help="More fields for each request, or keywords for the pipeline.")
    ] = None,
    device: Annotated[str | None, Option(help="Where a pipeline runs.", show_default="the accelerator, if any")] = None,
    concurrency: Annotated[int | None, Option(help="Requests under way at once.", show_default="8")] = None,
    retries: Annotated[int, Option(help="Repeats of a request after 429, 5xx or a lost connection.")] = 4,
    timeout: Annotated[float, Option(help="Seconds to wait for one reply.")] = 600,
    review: Annotated[Path | None, Option(help="A review sheet with your verdicts, as for `score`.")] = None,
    workers: Workers = None,
) -> None:
    """Ask a model to draw or to answer, and write the report. The same command resumes, and ends with 1 until done."""
    from infinite_world_harness.result_types import Report
    from infinite_world_harness.running import run

    from .printing import print_answer_report, print_report

    made = run(
        model,
        task,
        out,
        base_url=base_url,
        world=world,
        splits=split,
        per_class=per_class,
        limit=limit,
        prompt_seed=prompt_seed,
        size=size,
        template=template,
        samples=samples,
        seed=seed,
        temperature=temperature,
        top_p=top_p,
        max_tokens=max_tokens,
        extra=_fields_in(extra or "{}"),
        device=device,
        concurrency=concurrency,
        retries=retries,
        timeout=timeout,
        review=review,
        workers=workers,
    )
    print_report(made) if isinstance(made, Report) else print_answer_report(made)
    raise Exit(int(not made.complete))


def _fields_in(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise InfiniteWorldError(f"""--extra takes a JSON object, as in '{{"top_k": 20}}'; got {text}""")
    return fields
