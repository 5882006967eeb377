"""These rewards have the signatures that trainers call: TRL, DDPO with Flow-GRPO, and verl. Each is from 0 to 1."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.targets import is_unsaid
from infinite_world_evaluator.scoring.answer_grading import grade_answer
from infinite_world_evaluator.scoring.metric import reward
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError
from infinite_world_evaluator.svg.extraction import SVG_TAG

from .sources.reply_tables import text_of


def trl_reward(
    prompts: Sequence[Any], completions: Sequence[Any], completion_ids: Any = None, **columns: Any
) -> list[float]:
    """Reward the SVG in each completion. Pass this to TRL's `GRPOTrainer` or `RLOOTrainer` as `reward_funcs`.

    Args:
        prompts: Strings or chat messages. The user's last message is the caption, unless the columns give a target.
        completions: Strings or chat messages. One is always text, and is never opened as a file.
        completion_ids: The tokens, which are not used.
        columns: The dataset's other columns. `figure`, `count` and `color`, or else `caption`, give the targets.
            A row that has a `kind` is a question, and earns 1 for a right answer.
    """
    if len(prompts) != len(completions):
        raise InfiniteWorldError(f"unequal lengths: {len(prompts)} prompts and {len(completions)} completions")
    # TRL passes its state and its loggers among the columns.
    lists = {name: column for name, column in columns.items() if isinstance(column, list | tuple | np.ndarray)}
    if uneven := [name for name, column in lists.items() if len(column) != len(prompts)]:
        raise InfiniteWorldError(f"the column {uneven[0]} does not have a value for each of {len(prompts)} prompts")
    rows = ({name: column[place] for name, column in lists.items()} for place in range(len(prompts)))
    return [
        _text_reward(text_of(completion), _with_caption(row, prompt))
        for prompt, completion, row in zip(prompts, completions, rows, strict=True)
    ]


def ddpo_reward(images: Any, prompts: Sequence[str], metadata: Any) -> tuple[NDArray[np.float64], dict[str, Any]]:
    """Reward each image, and return the rewards with an empty dictionary, as DDPO and Flow-GRPO expect.

    Args:
        images: A batch in any form that `reward` takes, such as an NCHW tensor from 0 to 1.
        prompts: The captions.
        metadata: A mapping for each image, whose `figure`, `count` and `color` win over its caption. It may be empty.
    """
    rows = metadata if isinstance(metadata, list | tuple | np.ndarray) and len(metadata) else [{}] * len(prompts)
    if len(rows) != len(prompts) or (isinstance(metadata, Mapping) and metadata):
        raise InfiniteWorldError(f"metadata must be empty, or a sequence of {len(prompts)} mappings")
    targets = [_with_caption(row or {}, prompt) for row, prompt in zip(rows, prompts, strict=True)]
    return np.array(reward(images, targets)), {}


def verl_reward(data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None) -> float:
    """Reward the SVG in one response, as verl's `custom_reward_function`.

    Args:
        data_source: The dataset's name, which is not used; nor is `extra_info`.
        solution_str: The response. It is always text, and is never opened as a file.
        ground_truth: A caption, or a row of `prompts` as a mapping or as JSON. A row that has a `kind` is a question.
    """
    if isinstance(ground_truth, str) and ground_truth.lstrip().startswith("{"):
        try:
            ground_truth = json.loads(ground_truth)
        except ValueError as error:
            raise TargetError(f"ground_truth starts as JSON does, but is none: {error}") from None
    return _text_reward(text_of(solution_str), ground_truth)


def _text_reward(text: str, asked: Any) -> float:
    if isinstance(asked, Mapping) and not is_unsaid(asked.get("kind")):
        return float(grade_answer(text, asked).right)
    target = to_target(asked)  # a bad target raises whatever the model wrote
    return reward([text], [target])[0] if SVG_TAG.search(text) else 0.0  # other text might name a file


def _with_caption(row: Mapping[str, Any], prompt: Any) -> Mapping[str, Any]:
    """Give a row with no target the prompt as its caption. Of a conversation, that is the user's last message."""
    if not (is_unsaid(row.get("figure")) and is_unsaid(row.get("caption"))):
        return row
    if isinstance(prompt, list | tuple):
        prompt = next((message for message in reversed(prompt) if message.get("role") == "user"), None)
    return {**row, "caption": text_of(prompt)}
