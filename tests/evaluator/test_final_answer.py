import pytest

from infinite_world_evaluator.support.replies import ends_in_reasoning, final_answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("five", "five"),
        ("<think>four?</think>\n\nfive", "five"),
        ("four?</think>five", "five"),
        ("<think>three?</think>four?</think>five", "five"),
        ("<think>I should use <think> tags</think>five", "five"),
        ("five<think>or four?</think>", "five"),
        ("<think>a</think>five<think>b</think>lines", "five\nlines"),
        ("<THINKING>four?</THINKING>five", "five"),
        ("[THINK]four?[/THINK]five", "five"),
        ("<|channel|>analysis<|message|>four?<|end|><|start|>assistant<|channel|>final<|message|>five", "five"),
        ("<|channel>thought\nfour?<channel|>five", "five"),
        ("<|channel>thought\nfour, or", ""),
        ("analysisI count four.assistantfinalFive.", "Five."),
        ("analysisI count four, or", ""),
        ("finalFive.", "Five."),
        ("analysis shows five", "analysis shows five"),
        ("finally five", "finally five"),
        ("<think>I count five so far, and", ""),
        ("<think>a</think>five<think>but wait", ""),
    ],
)
def test_only_the_text_outside_reasoning_is_kept(reply, answer):
    assert final_answer(reply) == answer


@pytest.mark.parametrize(
    "opening", ["<think>", "<|im_start|>assistant\n<think>\n", "<|channel>thought\n", "<think>\nOkay,"]
)
def test_a_prompt_may_open_the_reasoning(opening):
    prompt = f"How many? {opening}"
    assert (final_answer("four, or", prompt), ends_in_reasoning("four, or", prompt)) == ("", True)
    assert (final_answer("four?</think>five", prompt), ends_in_reasoning("four?</think>five", prompt)) == (
        "five",
        False,
    )


@pytest.mark.parametrize(
    "prompt", ["Reason in <think> tags.", "<think>\n\n</think>\n\n", "<|channel>thought\n<channel|>"]
)
def test_a_prompt_that_mentions_or_closes_reasoning_opens_none(prompt):
    assert final_answer("five", prompt) == "five"


def test_an_svg_in_a_cut_off_reply_is_a_draft_unless_it_is_presented_at_once():
    assert ends_in_reasoning("Okay, five sides.\n\nMaybe <svg></svg> but", cut_off=True)
    assert not ends_in_reasoning("Here it is:\n```svg\n<svg></svg>\n```\nThe first", cut_off=True)
    assert not ends_in_reasoning("Okay.\n\nMaybe <svg></svg>") and not ends_in_reasoning("Five, as", cut_off=True)
