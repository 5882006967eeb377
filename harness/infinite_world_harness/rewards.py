"""These rewards have the signatures that trainers call: TRL, verl, DDPO and Flow-GRPO. Each is from 0 to 1.

Each takes `exact=True`, which gives no partial credit.
"""

import functools
import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from infinite_world_evaluator.inputs import split_batch
from infinite_world_evaluator.language.targets import is_unsaid
from infinite_world_evaluator.scoring.answer_grading import grade_answer
from infinite_world_evaluator.scoring.metric import reward
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError
from infinite_world_evaluator.support.replies import (
    THINK,
    ends_in_reasoning,
    first_mark,
    opens_reasoning,
    signs_of_thinking,
)
from infinite_world_evaluator.svg.errors import warn_of_unsupported

from .bench.judging import UNSUPPORTED, judge
from .sources.reply_tables import text_of

_BATCH = (list, tuple, np.ndarray)
_ENDINGS = (".", "!", "?", ">", "`", "}", "*")  # of a sentence, a drawing, or markup round an answer
_REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")  # where a parser puts what it took from a reply


def trl_reward(
    prompts: Sequence[Any],
    completions: Sequence[Any],
    completion_ids: Any = None,
    *,
    exact: bool = False,
    thinking: bool = False,
    **columns: Any,
) -> list[float]:
    """Reward the SVG in each completion. Pass this to TRL's `GRPOTrainer` or `RLOOTrainer` as `reward_funcs`.

    Args:
        prompts: Strings or chat messages. The user's last message is the caption, unless the columns give a target.
        completions: Strings or chat messages. One is always text, and is never opened as a file.
        completion_ids: The tokens, which show whether a completion was cut off in its reasoning.
        exact: Whether only a match earns anything.
        thinking: Whether the chat template opens the model's reasoning, so that a completion must close it.
            It is needed only where the trainer cannot be asked for its template.
        columns: The dataset's other columns. `figure`, `count` and `color`, or else `caption`, give the targets.
            A row that has a `kind` is a question, and earns 1 for a right answer. One that has a `track` is a problem
            of the benchmark, and earns 1 if it passes.
    """
    if len(prompts) != len(completions):
        raise InfiniteWorldError(f"unequal lengths: {len(prompts)} prompts and {len(completions)} completions")
    # TRL passes its state and its loggers among the columns.
    lists = {name: column for name, column in columns.items() if isinstance(column, _BATCH)}
    if uneven := [name for name, column in lists.items() if len(column) != len(prompts)]:
        raise InfiniteWorldError(f"the column {uneven[0]} does not have a value for each of {len(prompts)} prompts")
    texts = [text_of(completion) for completion in completions]
    trainer = getattr(columns.get("log_metric"), "__self__", None)  # TRL passes a method of the trainer
    cut_off, rewards = _cut_off_in_reasoning(prompts, texts, completion_ids, trainer), []
    for place, (prompt, completion) in enumerate(zip(prompts, completions, strict=True)):
        # A column of the dataset may have an option's name, so only `True` sets one.
        is_opened = thinking is True or place in cut_off or _ends_by_opening(prompt)
        reply = ("</think>" if _is_parsed(completion) else THINK if is_opened else "") + texts[place]
        row = _with_caption({name: column[place] for name, column in lists.items()}, prompt)
        rewards.append(_reward_of_reply(reply, row, exact is True))
    return rewards


def verl_reward(
    data_source: Any = None,
    solution_str: Any = None,
    ground_truth: Any = None,
    extra_info: Any = None,
    *,
    exact: bool = False,
    thinking: bool = False,
    **others: Any,
) -> Any:
    """Reward the SVG in one response, or in each of a batch, as verl's `custom_reward_function`.

    Args:
        data_source: The dataset's name, which is not used.
        solution_str: The response. It is always text, and is never opened as a file.
        ground_truth: A caption, or a row of `prompts` as a mapping or as JSON. A row that has a `kind` is a question.
        extra_info: Only its `prompt` is used, to see whether that opens the model's reasoning.
        exact: As for `trl_reward`, and so is `thinking`. verl passes them from its `reward_kwargs`.
        others: The batch manager's `solution_strs`, `ground_truths` and `extra_infos`, for which a list of rewards is
            returned. Any other keyword is ignored.
    """
    if "solution_strs" in others:
        responses, truths, extras = others["solution_strs"], others.get("ground_truths", ()), others.get("extra_infos")
        if len(responses) != len(truths):
            raise InfiniteWorldError(f"unequal lengths: {len(responses)} responses and {len(truths)} ground truths")
        rows = zip(responses, truths, [None] * len(truths) if extras is None else extras, strict=True)
        return [verl_reward(None, *row, exact=exact, thinking=thinking) for row in rows]
    if isinstance(ground_truth, str) and ground_truth.lstrip().startswith("{"):
        try:
            ground_truth = json.loads(ground_truth)
        except ValueError as error:
            raise TargetError(f"ground_truth starts as JSON does, but is none: {error}") from None
    is_opened = bool(thinking) or (isinstance(extra_info, Mapping) and _ends_by_opening(extra_info.get("prompt")))
    # verl shows neither the template nor a cut, so a text that has both signs of thinking and breaks off is a draft.
    is_opened |= signs_of_thinking(text := text_of(solution_str)) == 2 and not text.rstrip().endswith(_ENDINGS)
    if first_mark(reply := (THINK if is_opened else "") + text) == "closes":
        warnings.warn(
            "the chat template seems to open the model's reasoning, which verl does not show. Put thinking=True in "
            "reward_kwargs, or a draft in reasoning that is cut off may be rewarded",
            stacklevel=2,
        )
    return _reward_of_reply(reply, ground_truth, exact)


def ddpo_reward(
    images: Any,
    prompts: Sequence[str],
    metadata: Any,
    ref_images: Any = None,
    *,
    only_strict: bool | None = None,
    exact: bool = False,
) -> tuple[Any, dict[str, Any]]:
    """Reward each image, and return the rewards with an empty dictionary, as DDPO and Flow-GRPO expect.

    Args:
        images: A batch in any form that `reward` takes, such as an NCHW tensor from 0 to 1.
        prompts: The captions.
        metadata: A mapping for each image, whose `figure`, `count` and `color` win over its caption. It may be empty.
        ref_images: Flow-GRPO's pictures to edit, which are not used.
        only_strict: Flow-GRPO's training loop passes this, with either value, and gets the rewards under `avg`.
        exact: Whether only a match earns anything.
    """
    rows = metadata if isinstance(metadata, _BATCH) and len(metadata) else [{}] * len(prompts)
    if len(rows) != len(prompts) or (isinstance(metadata, Mapping) and metadata):
        raise InfiniteWorldError(f"metadata must be empty, or a sequence of {len(prompts)} mappings")
    if len(images := list(split_batch(images, len(prompts)))) != len(prompts):
        raise InfiniteWorldError(f"unequal lengths: {len(images)} images and {len(prompts)} prompts")
    triples = zip(images, rows, prompts, strict=True)
    rewards = np.array([_reward_of(image, _with_caption(row or {}, prompt), exact) for image, row, prompt in triples])
    return (rewards if only_strict is None else {"zsi": rewards, "avg": rewards}), {}


def flow_grpo_reward(device: Any = None, score_dict: Any = None, *, exact: bool = False) -> Callable[..., Any]:
    """Make `ddpo_reward`, as a factory in Flow-GRPO's table of rewards or in the place of its `multi_score`.

    `device` and `score_dict` are not used.
    """
    return functools.partial(ddpo_reward, exact=exact)


def _reward_of(output: Any, row: Any, exact: bool) -> float:
    """Reward one reply or image. Every trainer's reward comes here, where a row's fields say how it is judged."""
    if isinstance(row, Mapping) and not is_unsaid(row.get("track")):
        if (verdict := judge(row, output)).outcome == UNSUPPORTED:
            warn_of_unsupported(verdict.reason)
        return float(verdict.passed)
    if isinstance(output, str) and isinstance(row, Mapping) and not is_unsaid(row.get("kind")):
        return float(grade_answer(output, row).right)
    return reward([output], [row], exact=exact)[0]


def _reward_of_reply(reply: str, row: Any, exact: bool) -> float:
    """Reward a model's text, which is never opened as a file: a line break keeps it from naming one."""
    return _reward_of(f"{reply}\n", row, exact)


def _cut_off_in_reasoning(prompts: Sequence[Any], texts: Sequence[str], completion_ids: Any, trainer: Any) -> set[int]:
    """Return the places of the completions that end inside reasoning, though their texts may have no mark of it.

    TRL passes neither what its chat template adds nor special tokens, so the trainer's tokenizer restores both. With no
    trainer, a completion that closes reasoning which it never opened shows that the template opens it, and those that
    were cut off are the longest of the batch.
    """
    if completion_ids is None or len(completion_ids) != len(texts):
        return set()
    if (tokenizer := getattr(trainer, "processing_class", None)) is not None:
        options = {"tokenize": False, "add_generation_prompt": True, **trainer.chat_template_kwargs}
        sent = [it if isinstance(it, str) else tokenizer.apply_chat_template(it, **options) for it in prompts]
        return {
            place for place, ids in enumerate(completion_ids) if ends_in_reasoning(tokenizer.decode(ids), sent[place])
        }
    lengths, marks = [len(each) for each in completion_ids], [first_mark(text) for text in texts]
    longest = max(lengths, default=0)
    if not any(mark == "closes" and length < longest for mark, length in zip(marks, lengths, strict=True)):
        return set()
    return {place for place, mark in enumerate(marks) if mark is None and lengths[place] == longest}


def _ends_by_opening(prompt: Any) -> bool:
    """Say whether a prompt, or the last message of a conversation, ends by opening the model's reasoning."""
    last = prompt[-1] if isinstance(prompt, _BATCH) and len(prompt) else prompt
    return isinstance(last, str | Mapping) and opens_reasoning(text_of(last))


def _is_parsed(completion: Any) -> bool:
    """Say whether a completion's reasoning has already been moved out of its text."""
    last = completion[-1] if isinstance(completion, _BATCH) and len(completion) else completion
    return isinstance(last, Mapping) and any(last.get(field) is not None for field in _REASONING_FIELDS)


def _with_caption(row: Mapping[str, Any], prompt: Any) -> Mapping[str, Any]:
    """Give a row with no target the prompt as its caption. Of a conversation, that is the user's last message."""
    if not (is_unsaid(row.get("figure")) and is_unsaid(row.get("caption"))):
        return row
    if isinstance(prompt, list | tuple):
        prompt = next((message for message in reversed(prompt) if message.get("role") == "user"), None)
    return {**row, "caption": text_of(prompt)}
