import pytest

from infinite_world_evaluator.support.replies import final_answer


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
        ("<think>I count five so far, and", ""),
        ("<think>a</think>five<think>but wait", ""),
    ],
)
def test_only_the_text_outside_reasoning_is_kept(reply, answer):
    assert final_answer(reply) == answer
