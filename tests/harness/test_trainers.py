"""The trainers' rewards, `grade_answer`, the GRPO script and the Inspect tasks."""

import asyncio
import importlib.metadata
import json
from pathlib import Path
from types import MappingProxyType, SimpleNamespace

import numpy as np
import pytest
from helpers import COMMAND, ROOT, environment, lines, run, svg_of

import infinite_world
from infinite_world import InfiniteWorldError, ddpo_reward, grade_answer, trl_reward, verl_reward
from infinite_world_harness.models.plans import TEMPLATES
from infinite_world_harness.rewards import flow_grpo_reward

FOUR, FIVE = svg_of("parallel_lines", 4, "red"), svg_of("parallel_lines", 5, "red")
CAPTION, FIELDS = "five red parallel lines", {"figure": "parallel_lines", "count": 5, "color": "red"}


def test_trl_takes_strings_or_messages_and_columns_win():
    extras = {"completion_ids": [[1], [2]], "trainer_state": object(), "log_metric": print}
    assert trl_reward(prompts=[CAPTION] * 2, completions=[FIVE, f"```svg\n{FOUR}\n```"], **extras) == [1, 0.65]
    chat = [{"role": "system", "content": "Draw a blue square."}, {"role": "user", "content": CAPTION}]
    assert trl_reward([chat], [[{"role": "assistant", "content": FIVE}]]) == [1]
    assert trl_reward([TEMPLATES["svg"].format(caption=CAPTION)], [FOUR]) == [0.65]
    columns = {"figure": [0, None, None], "count": [4, None, None], "caption": [None, "four lines", None]}
    assert trl_reward(["?", "?", CAPTION], [FOUR] * 3, **columns) == [1, 1, 0.65]
    assert trl_reward(["?"] * 2, ["Five.", "4"], kind=["count"] * 2, **{k: [v] * 2 for k, v in FIELDS.items()}) == [
        1,
        0,
    ]
    with pytest.raises(InfiniteWorldError, match="unequal lengths"):
        trl_reward([CAPTION], [FIVE, FIVE])
    with pytest.raises(InfiniteWorldError):
        trl_reward(["hello"], ["no drawing"])


def test_a_completion_that_names_a_file_is_not_opened():
    lines(5).save("five.png")
    Path("five.svg").write_text(FIVE)
    assert infinite_world.reward(["five.png", "five.svg"], [CAPTION] * 2) == [1, 1]
    texts = ["five.png", "five.svg", str(Path("five.png").resolve()), "", "<svg", f"<think>{FIVE}"]
    assert trl_reward([CAPTION] * 6, texts) == [verl_reward("any", text, CAPTION) for text in texts] == [0] * 6


def test_verl_and_ddpo():
    assert [verl_reward("any", FOUR, truth, {}) for truth in (CAPTION, FIELDS, json.dumps(FIELDS))] == [0.65] * 3
    images = np.stack([np.asarray(lines(count)) for count in (5, 4)]).transpose(0, 3, 1, 2) / np.float32(255)
    for metadata, expected in ((({}, {}), [1, 0.65]), (None, [1, 0.65]), ([{}, FIELDS | {"count": 4}], [1, 1])):
        scores, details = ddpo_reward(images, (CAPTION, CAPTION), metadata)
        assert (scores.tolist(), details) == (expected, {})


def test_verl_passes_further_keywords_and_batches():
    single = {"data_source": "any", "solution_str": FOUR, "ground_truth": CAPTION, "extra_info": {"index": 0}}
    assert verl_reward(**single, reward_router_address=None, reward_model_tokenizer=object()) == 0.65
    batch = {"data_sources": np.array(["any"] * 2), "solution_strs": [FIVE, FOUR], "ground_truths": [CAPTION, FIELDS]}
    assert verl_reward(**batch, extra_infos=np.array([{}, None])) == [1, 0.65]
    assert verl_reward(**batch, exact=True) == [1, 0]


def test_flow_grpo_builds_the_reward_and_reads_avg():
    images, prompts = [lines(5), lines(4)], [CAPTION] * 2
    rewards, details = flow_grpo_reward("cpu", {"zsi": 1})(images, prompts, [{}, {}], only_strict=False)
    assert (rewards["avg"].tolist(), details) == ([1, 0.65], {})
    assert flow_grpo_reward("cpu", exact=True)(images, prompts, {})[0].tolist() == [1, 0]


def test_a_problem_of_the_benchmark_earns_all_or_nothing():
    problem = {"task": "svg", "track": "lines", "level": 5, "figure": "parallel_lines"}
    columns = {name: [value] * 3 for name, value in problem.items()}
    assert trl_reward(["Draw."] * 3, [FIVE, FOUR, f"<think>{FIVE}"], **columns) == [1, 0, 0]
    assert verl_reward("", FIVE, json.dumps(problem)) == 1
    assert ddpo_reward([lines(4)], ["Draw."], [problem | {"task": "image"}])[0].tolist() == [0]


def test_trl_may_be_exact():
    assert trl_reward([CAPTION] * 2, [FIVE, FOUR], exact=True) == [1, 0]
    assert trl_reward([CAPTION], [FOUR], exact=[True], thinking=["a column"]) == [0.65]


def test_a_draft_in_reasoning_that_the_prompt_opened_earns_nothing():
    texts, opened = [f"Try {FIVE} but", f"Five.</think>{FIVE}"], f"<|im_start|>user\n{CAPTION}<|im_end|>\n<think>\n"
    chat = [{"role": "user", "content": CAPTION}]
    assert trl_reward([opened] * 2, texts, caption=[CAPTION] * 2) == [0, 1]
    assert trl_reward([[*chat, {"role": "assistant", "content": "<think>"}]] * 2, texts) == [0, 1]
    assert trl_reward([chat] * 2, texts, thinking=True) == [0, 1]
    assert trl_reward([chat] * 2, texts, [[0] * 9, [0] * 5]) == [0, 1]  # the batch shows what the template does
    assert [verl_reward("", text, CAPTION, thinking=True) for text in texts] == [0, 1]
    assert [verl_reward("", text, CAPTION, {"prompt": opened}) for text in texts] == [0, 1]
    parsed = [[{"role": "assistant", "reasoning_content": FIVE, "content": content}] for content in ("", FIVE)]
    assert trl_reward([chat] * 2, parsed, thinking=True) == [0, 1]
    question = {name: [value] * 2 for name, value in (FIELDS | {"kind": "count"}).items()}
    assert trl_reward(["How many? <think>"] * 2, ["Five, I", "Hm.</think>Five."], **question) == [0, 1]


@pytest.mark.parametrize(("opening", "special"), [("<think>\n", ""), ("", "<|channel>thought\n")])
def test_trl_is_asked_for_its_template_and_its_special_tokens(opening, special):
    texts = [f"Try {FIVE} but", f"Five.{FIVE}"]
    decoded = [special + texts[0], f"{special}Five.</think>{FIVE}"]

    class Trainer:
        chat_template_kwargs = MappingProxyType({"opening": opening})
        processing_class = SimpleNamespace(
            apply_chat_template=lambda chat, opening, **_: f"{chat[0]['content']}\n{opening}",
            decode=lambda ids: decoded[ids[0]],
        )

        def log_metric(self): ...

    chat = [{"role": "user", "content": CAPTION}]
    assert trl_reward([chat] * 2, texts, [[0], [1]], log_metric=Trainer().log_metric) == [0, 1]


def test_verl_knows_a_draft_that_thinks_aloud_and_breaks_off():
    texts = [f"Okay, five lines.\n\nTry {FIVE} but", f"Okay, five lines.\n\nSo: {FIVE}\n", f"Here:\n{FIVE}\nIt has"]
    assert [verl_reward("", text, CAPTION) for text in texts] == [0, 1, 1]


def test_verl_is_told_of_a_template_that_opens_reasoning_and_of_svg_that_we_cannot_draw():
    with pytest.warns(UserWarning, match="thinking=True"):
        assert verl_reward("", f"Five.</think>{FIVE}", CAPTION) == 1
    for truth in (CAPTION, {"task": "svg", "track": "lines", "level": 5, "figure": "parallel_lines"}):
        with pytest.warns(UserWarning, match="not by its own fault.*a script"):
            assert verl_reward("", FIVE.replace("</svg>", "<script>draw()</script></svg>"), truth) == 0


def test_grading_an_answer():
    row = infinite_world.sample("3-9-qa", "zero_shot", 0)
    assert grade_answer(row["answer"], row).right and not grade_answer("no idea", row)
    assert grade_answer("4 or 5", FIELDS | {"kind": "count"}) == infinite_world.AnswerGrade(
        "count", "5", "hedged", False
    )
    with pytest.raises(InfiniteWorldError, match="no kind of question"):
        grade_answer("5", FIELDS)


@pytest.mark.extra
def test_the_grpo_script(capsys):
    pytest.importorskip("trl", reason="TRL comes with the `dev` extra")
    import transformers

    from baselines import grpo

    classes = [
        (row["figure"], row["count"], row["color"]) for row in infinite_world.prompts(split="train", per_class=1)
    ]
    assert all(verl_reward("", grpo.drawing(*it), dict(zip(FIELDS, it, strict=True))) == 1 for it in classes[:15])
    letters = ["<|endoftext|>", *map(chr, range(33, 127)), "Ġ", "Ċ"]
    transformers.GPT2Tokenizer({it: n for n, it in enumerate(letters)}, [], pad_token=letters[0]).save_pretrained(
        "tiny"
    )
    shape = transformers.GPT2Config(
        vocab_size=len(letters), n_embd=8, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0
    )
    transformers.GPT2LMHeadModel(shape).save_pretrained("tiny")
    grpo.main(grpo.GrpoSettings(Path("out"), "tiny", tuning_steps=1, steps=1, group=2, scored=2))
    assert "Reward, grpo: seen 0.00, held out 0.00" in capsys.readouterr().out
    assert transformers.AutoModelForCausalLM.from_pretrained("out/model").config.n_embd == 8


@pytest.mark.extra
def test_inspect_finds_and_scores_both_tasks(endpoint):
    log = pytest.importorskip("inspect_ai.log", reason="Inspect comes with the `dev` extra")
    if not importlib.metadata.entry_points(group="inspect_ai", name="infinite_world"):  # the project is not installed
        declared = (ROOT / "setup.cfg").read_text().partition("\ninspect_ai =\n")[2].splitlines()[0].strip()
        Path("ours-0.dist-info").mkdir()
        Path("ours-0.dist-info/METADATA").write_text("Name: ours\nVersion: 0\n")
        Path("ours-0.dist-info/entry_points.txt").write_text(f"[inspect_ai]\n{declared}\n")
    tasks = ("infinite_world/svg", "infinite_world/questions", "-T", "per_class=1", "--limit", 4, "--display", "none")
    env = environment(LOCAL_API_KEY="none", LOCAL_BASE_URL=endpoint.url, XDG_DATA_HOME=str(Path.cwd()))
    run(COMMAND[0], "-m", "inspect_ai", "eval", *tasks, "--model", "openai-api/local/tiny", env=env)
    logs = [log.read_eval_log(path) for path in Path("logs").glob("*.eval")]
    found = {it.eval.task: {name: m.value for name, m in it.results.scores[0].metrics.items()} for it in logs}
    assert found == {
        "infinite_world/svg": {"mean": 100, "stderr": 0, "seen": 100, "held out": 100},
        "infinite_world/questions": {"mean": 1, "stderr": 0, "seen": 1, "held out": 1},
    }


@pytest.mark.extra
@pytest.mark.parametrize("typed", ["Draw: {caption}", "{caption}", "Draw {caption}, in #f00", '"a: b: {caption}, c"'])
def test_inspect_sends_a_template_as_it_was_typed(monkeypatch, typed):
    config = pytest.importorskip("inspect_ai._util.config", reason="Inspect comes with the `dev` extra")
    from infinite_world_harness.inspect_tasks import svg

    monkeypatch.setattr("sys.argv", ["inspect", "eval", "-T", f"template={typed}"])
    sample = svg(per_class=1, **config.parse_cli_args([f"template={typed}"])).dataset[0]
    assert sample.input[0].text == typed.strip('"').replace("{caption}", sample.target)


@pytest.mark.extra
def test_inspect_scores_no_draft():
    model = pytest.importorskip("inspect_ai.model", reason="Inspect comes with the `dev` extra")
    from infinite_world_harness.inspect_tasks import zsi

    def scored(prompt, content, stop_reason="stop"):
        output = model.ModelOutput.from_content("tiny", content, stop_reason)
        state = SimpleNamespace(input_text=prompt, output=output, metadata=FIELDS)
        return asyncio.run(zsi()(state, None))

    draft = f"Five lines.\n\nMaybe {FIVE} but"
    assert "cut off" in scored("Draw. <think>", draft).explanation and scored("Draw.", draft, "max_tokens").value == 0
    parts = [model.ContentReasoning(reasoning=FOUR), model.ContentText(text=FIVE)]
    assert scored("Draw. <think>", parts).value == scored("Draw.", draft).value == 100
