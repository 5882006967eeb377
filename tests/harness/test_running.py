"""`run`, from a model to its report, against a stand-in endpoint and callables."""

import base64
import inspect
import json
import shutil
from pathlib import Path

import filelock
import numpy as np
import pytest
from endpoint import completion, failure, right_answer, right_svg
from helpers import lines

import infinite_world
from infinite_world import InfiniteWorldError
from infinite_world_harness.models import back_ends, journal
from infinite_world_harness.models.exchange import BackEnd, Reply
from infinite_world_harness.models.settings import RunSettings, fields_of
from infinite_world_harness.sources.run_folders import SavedRun

KEY = "sk-a-made-up-key"


def run(model, task="svg", out="run", **options):
    return infinite_world.run(model, task, out, **{"limit": 1, "workers": 1, "progress": False} | options)


def command(endpoint, *flags):
    return "run", "tiny", "--task", "svg", "--base-url", endpoint.url, "--limit", 2, "--workers", 1, *flags


def stored(name="replies.jsonl"):
    return [json.loads(line) for line in Path("run", name).read_text().splitlines()]


def store(name, rows):
    Path("run", name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def draw(prompt, **sampling):
    return right_svg(prompt.splitlines()[0].rpartition("SVG: ")[2])


@pytest.fixture(scope="module")
def finished_once(tmp_path_factory):
    return run(lambda prompt: "No.", out=tmp_path_factory.mktemp("finished"), limit=18, name="mute").folder


@pytest.fixture
def finished(finished_once):
    """A finished run of 36 prompts is in `run`. This repeats its call, with changes."""
    shutil.copytree(finished_once, "run")
    return lambda **changes: run(lambda prompt, **_: "No.", **{"limit": 18, "name": "mute"} | changes)


def test_from_a_name_to_a_report(endpoint, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    flags = ("--samples", 2, "--seed", 7, "--temperature", 0.5, "--max-tokens", 99, "--extra", '{"top_k": 20}')
    printed = cli(*command(endpoint, *flags, "--template", "{caption}\nUse {braces}.", "--trained"))
    summary = json.loads(Path("run/summary.json").read_text())
    assert (summary["zsi"], summary["n"], summary["prompts"]) == (100, 8, 4) and "held out" in printed
    sampling = {"temperature": 0.5, "max_tokens": 99, "top_k": 20}
    record = {"model": "tiny", "template": "{caption}\nUse {braces}.", "seed": 7, "complete": True, "trained": True}
    assert (record | {"sent": sampling | {"seed": True}, "samples_alike": True}).items() <= summary["run"].items()
    assert all(sampling.items() <= body.items() and "n" not in body for body in endpoint.bodies)
    assert len({body["seed"] for body in endpoint.bodies}) == 8
    assert endpoint.bodies[0]["messages"][0]["content"] == f"{stored('prompts.jsonl')[0]['caption']}\nUse {{braces}}."
    assert stored()[0]["reply"].startswith("Here:") and endpoint.keys["/v1/chat/completions"] == f"Bearer {KEY}"
    assert not [path for path in Path().rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    assert SavedRun.of(Path("run")).account() == summary["run"]


def test_every_setting_is_a_keyword_and_an_option(cli):
    shown, keywords = cli("run", "--help"), inspect.signature(infinite_world.run).parameters
    for name, field in fields_of(RunSettings).items():
        assert keywords[name].default == field.default and field.description in infinite_world.run.__doc__
        assert f"--{name.replace('_', '-').replace('splits', 'split')} " in shown
    assert "JSON object" in cli("run", "tiny", "--task", "svg", "--extra", "top_k=2", fails=True)


def test_a_new_back_end_is_one_class_and_one_registration(monkeypatch):
    class Recording(BackEnd):
        through = "recording"

        @staticmethod
        def accepts(model, task, settings):
            return str(model).endswith(".txt")

        def ask(self, request, seed):
            return Reply(Path(self.model).read_text())

    monkeypatch.setattr(back_ends, "BACK_ENDS", [Recording, *back_ends.BACK_ENDS])
    Path("said.txt").write_text("Red.")
    made = run("said.txt", "questions")
    assert (made.n, made.summary["run"]["through"], stored()[0]["reply"]) == (2, "recording", "Red.")


def test_questions_come_with_their_images(endpoint):
    made = run("tiny", "questions", base_url=endpoint.url, limit=2, size=128, name="Tiny")
    assert (made.accuracy, made.n, made.summary["run"]["model"], made.summary["run"]["trained"]) == (
        1,
        4,
        "Tiny",
        False,
    )
    assert run(right_answer, "questions", "called", prompt_seed=3).accuracy == 1


def test_too_few_questions_to_balance_their_answers_bring_a_note():
    few, more = (
        run(lambda *_: "irregular", "questions", f"{n}", limit=None, per_class=n, splits="zero_shot") for n in (1, 10)
    )
    assert "a guess can be perfect" in few._repr_html_() and "a guess" not in more._repr_html_()


def test_only_a_model_that_was_trained_on_the_world_has_classes_held_out(finished):
    assert [finished(**said).summary["run"]["trained"] for said in ({}, {"trained": True}, {})] == [False, True, True]
    own = infinite_world.World(name="pond", counts="3-5")
    assert run(lambda prompt: "", out="own", world=own).summary["run"]["trained"]


def test_images_from_an_endpoint(endpoint):
    endpoint.script = lambda number, body: failure(400, "not allowed", "moderation_blocked") if number == 2 else None
    made = run("tiny", "image", base_url=endpoint.url, extra={"size": "256x256"})
    assert (made.zsi, made.n, made.summary["run"]["refused"], made.complete) == (50, 2, 1, True)
    assert endpoint.bodies[0].keys() == {"model", "prompt", "size"}
    Path("run", stored()[0]["file"]).unlink()
    assert run("tiny", "image", base_url=endpoint.url, extra={"size": "256x256"}).n == 2 and len(endpoint.bodies) == 3


def test_a_failed_request_is_no_wrong_answer_and_only_it_is_sent_again(endpoint, cli):
    endpoint.script = lambda number, body: failure(500, "<b>out of memory") if number in (2, 3) else None
    printed = cli(*command(endpoint, "--retries", 0), fails=True)
    summary = json.loads(Path("run/summary.json").read_text())
    assert (summary["zsi"], summary["n"], summary["missing"], len(summary["run"]["failed"])) == (100, 2, [], 2)
    assert "2 of 4" in printed and "out of memory" in printed and "<b>out of" not in Path("run/report.html").read_text()
    with open("run/replies.jsonl", "a") as file:
        file.write('{"id": "zero_shot-000001", "sam')
    assert "Incomplete" not in cli(*command(endpoint, "--concurrency", 1))
    assert (len(endpoint.bodies), len(stored())) == (6, 4)


def scripted(endpoint, *replies):
    """Run a model whose replies are made of the right drawings by these functions, in turn."""
    endpoint.script = lambda number, body: replies[number - 1](draw(body["messages"][0]["content"]))
    made = run("tiny", base_url=endpoint.url, concurrency=1, splits="zero_shot", limit=len(replies))
    counts = {key: made.summary["run"][key] for key in ("cut_off", "refused", "reasoning_only", "too_large")}
    assert made.complete
    return round(made.zsi * len(replies) / 100, 6), {key: count for key, count in counts.items() if count}


@pytest.mark.parametrize(
    ("reply", "right", "counts"),
    [
        (lambda svg: (200, {"choices": [{"finish_reason": "length"}]}), 0, {"cut_off": 1}),
        (lambda svg: completion(f"<think>Try {svg} but", "length"), 0, {"cut_off": 1}),
        (lambda svg: completion(f"<|channel>thought\nTry {svg} but"), 0, {"cut_off": 1}),
        (lambda svg: completion(f"Hm.\nA first try: {svg}\nBut", "length"), 0, {"cut_off": 1}),
        (lambda svg: completion(None, "length", reasoning_content=svg), 0, {"cut_off": 1}),
        (lambda svg: completion(f"```svg\n{svg}\n```\nIt has", "length"), 1, {"cut_off": 1}),
        (lambda svg: completion(f"Sure!\n\nIt is a path.\n\n{svg}\nIt has", "length"), 1, {"cut_off": 1}),
        (lambda svg: completion(f"So.\nHere: {svg} It", "length", reasoning="Hm."), 1, {"cut_off": 1}),
        (lambda svg: completion("", reasoning_content=svg), 0, {"reasoning_only": 1}),
        (lambda svg: completion(None, refusal="No."), 0, {"refused": 1}),
        (lambda svg: completion("I'm sorry, but I can't draw \ud83d."), 0, {"refused": 1}),
        (lambda svg: completion(svg + " " * 50_000), 0, {"too_large": 1}),
    ],
)
def test_the_models_own_failures_count_and_are_named(endpoint, monkeypatch, reply, right, counts):
    monkeypatch.setattr(journal, "MOST_REPLY_CHARS", 50_000)
    assert scripted(endpoint, completion, reply) == (1 + right, counts)
    assert Path("run/replies.jsonl").stat().st_size < 50_000


def test_a_draft_with_no_mark_earns_nothing_if_the_chat_template_may_open_the_reasoning(endpoint):
    def draft(svg):
        return completion(f"Let me try:\n{svg}\nBut", "length")

    assert scripted(endpoint, lambda svg: completion(f"Hm.</think>{svg}"), draft) == (1, {"cut_off": 1})
    shutil.rmtree("run")
    endpoint.bodies.clear()
    assert scripted(endpoint, draft) == (0, {"cut_off": 1})
    made = run(draw, out="raw", template="{caption}\n<think>\n")
    assert (made.zsi, made.summary["run"]["cut_off"]) == (0, 2)


@pytest.mark.parametrize(("opening", "right"), [("Okay, here it is:", 1), ("Okay, so:", 0), ("A path.\n\nThus:", 0)])
def test_where_no_reply_shows_what_the_template_does_only_an_answer_that_comes_at_once_counts(endpoint, opening, right):
    def cut_off(svg):
        return completion(f"{opening}\n```svg\n{svg}\n```\nIt has", "length")

    assert scripted(endpoint, cut_off) == (right, {"cut_off": 1})
    shutil.rmtree("run")
    endpoint.bodies.clear()
    # A server that moves reasoning out of a reply may leave it in one that never closes it.
    assert scripted(endpoint, lambda svg: completion(svg, reasoning="Hm."), cut_off) == (1 + right, {"cut_off": 1})


def test_a_report_names_svg_that_we_cannot_draw_and_a_reply_that_only_reasons(endpoint):
    scripted(
        endpoint, lambda svg: completion(f"{svg}<script>draw()</script>"), lambda svg: completion("", reasoning=svg)
    )
    summary = json.loads(Path("run/summary.json").read_text())
    assert summary["faults"]["unsupported"] == 1 and "by our limit" in Path("run/report.html").read_text()
    assert "only reasoning" in list(summary["unreadable"].values())[1]


@pytest.mark.parametrize(("other", "right"), [("Hm.</think>No.", 0), ("No.", 0.5), (None, 1)])
def test_an_answer_that_is_cut_off_counts_only_if_the_model_does_not_think_aloud(endpoint, other, right):
    def script(number, body):
        image, question = body["messages"][0]["content"]
        answer = right_answer(base64.b64decode(image["image_url"]["url"][22:]), question["text"])
        return completion(other) if number == 1 and other else completion(f"{answer}. I", "length")

    endpoint.script = script
    assert run("tiny", "questions", base_url=endpoint.url).accuracy == right


@pytest.mark.parametrize(
    "change",
    [
        *({"seed": 1}, {"prompt_seed": 1}, {"samples": 2}, {"limit": 2}, {"temperature": 0}, {"name": "other"}),
        *({"template": "{caption}"}, {"world": "3-15"}, {"splits": "zero_shot"}, {"task": "image"}),
    ],
    ids=str,
)
def test_other_settings_in_the_same_folder_are_refused(finished, change):
    before = {path: path.read_bytes() for path in Path("run").glob("*.*")}
    with pytest.raises(InfiniteWorldError, match=f"holds a run with .*{next(iter(change)).replace('name', 'model')}"):
        finished(**change, same_model=True)
    assert before == {path: path.read_bytes() for path in Path("run").glob("*.*")}


def test_a_folder_that_lacks_part_of_its_plan_is_incomplete_until_it_is_run_again(finished):
    for name in ("prompts.jsonl", "replies.jsonl"):
        store(name, stored(name)[:14])
    made = infinite_world.report("run", out="again", workers=1)
    assert (made.n, made.complete) == (14, False) and "lacks 22 of the 36" in made.summary["run"]["notes"][0]
    made = finished()
    assert (made.n, made.complete, made.summary["run"]["notes"]) == (36, True, [])


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("prompts.jsonl", {"count": 4}, "differs from the plan in run.json at validation-000000"),
        ("replies.jsonl", {"id": "train-000000", "seed": None}, "does not ask for.*train-000000"),
        ("replies.jsonl", {"sample": 1, "seed": None}, "does not ask for.*sample 1"),
        ("replies.jsonl", {"seed": 5}, "from another run"),
        ("replies.jsonl", {"reply": "Better."}, "two different replies"),
        ("replies.jsonl", {"file": "images/../../private.png"}, r"line 37 is not as a run wrote it \(file"),
        ("replies.jsonl", {"reply": 5}, "line 37"),
        ("run.json", {"format": 3}, "format 3"),
        ("run.json", {"failed": None}, r"not as a run wrote it \(failed"),
        ("run.json", {"settings": {}}, r"not as a run wrote it \(model"),
    ],
)
def test_a_changed_folder_is_refused_with_what_differs(finished, name, fields, cause):
    rows = [json.loads(Path("run", name).read_text())] if name == "run.json" else stored(name)
    store(name, [*rows[name == "run.json" :], rows[0] | fields])
    for call in (finished, lambda: infinite_world.report("run", out="again")):
        with pytest.raises(InfiniteWorldError, match=cause):
            call()


@pytest.mark.parametrize("name", ["run.json", "prompts.jsonl", "replies.jsonl", "summary.json"])
def test_a_users_file_is_left_alone(name):
    Path(name).write_text("{}")
    with pytest.raises(InfiniteWorldError, match=f"{name} is not from a run"):
        run(draw, out=".")
    assert Path(name).read_text() == "{}"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_replies_that_an_editor_has_saved_are_all_kept(finished, ending):
    Path("run/replies.jsonl").write_bytes(ending.join(map(json.dumps, stored()[1:])).encode("utf-8-sig"))
    assert len(SavedRun.of(Path("run")).saved.replies) == 35
    assert finished().complete and len(Path("run/replies.jsonl").read_bytes().splitlines()) == 36


def test_two_runs_never_share_a_folder():
    with filelock.FileLock("run/.run.lock"), pytest.raises(InfiniteWorldError, match="another run"):
        run(draw)


def test_a_callable_with_no_name_must_repeat_its_replies():
    def checkpoint(last):
        return lambda image, question, seed: f"{seed}" if seed != last else "No."

    def again(model, **options):
        return run(model, "questions", limit=4, **options)

    assert again(checkpoint(None)).complete and again(checkpoint(None)).complete
    other = checkpoint(stored()[-1]["seed"])  # it differs in one reply
    with pytest.raises(InfiniteWorldError, match="may be from another model"):
        again(other)
    assert again(other, same_model=True).complete and "No." not in Path("run/replies.jsonl").read_text()


def test_resuming_on_a_name_alone_is_said(finished):
    with pytest.warns(UserWarning, match="only the name mute says"):
        finished()


@pytest.mark.extra
@pytest.mark.parametrize("form", ["closure", "method"])
def test_a_named_callable_is_also_known_by_the_weights_that_it_holds(torch, form):
    class Model:
        def __init__(self):
            self.network, self.calls = torch.nn.Linear(2, 2), 0

        def reply(self, prompt):
            self.calls += 1
            return "No."

    held = Model()
    model = held.reply if form == "method" else lambda prompt: held.reply(prompt)
    assert run(model, name="mine").complete and run(model, name="mine").complete and held.calls == 2
    held.network.bias.data += 1
    with pytest.raises(InfiniteWorldError, match=r"may be from another model.*its weights"):
        run(model, name="mine")


def test_a_callable_resumes_after_errors_and_an_interruption():
    calls = []

    def model(prompt, seed, steps):
        calls.append(seed)
        if len(calls) in (1, 4, 6):
            raise {1: ZeroDivisionError, 4: MemoryError, 6: KeyboardInterrupt}[len(calls)]
        return np.full((64, 64, 3), np.nan) if len(calls) == 2 else lines(steps)

    options = {"extra": {"steps": 3}, "name": "step-9", "limit": 3}
    for error in (ZeroDivisionError, KeyboardInterrupt):
        with pytest.raises(error):
            run(model, "image", **options)
    account = SavedRun.of(Path("run")).account()
    assert (account["replies"], account["complete"], len(account["failed"])) == (2, False, 2)
    made = run(model, "image", **options)
    assert (made.n, made.complete, len(calls), len(set(calls))) == (6, True, 10, 6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "draw"}, "task takes"),
        ({"template": "{question}"}, "must hold {caption}"),
        ({"splits": ["test"]}, "the splits of 3-9"),
        ({"samples": 0}, "samples"),
        ({"samples": 10**7}, "at most 1,000,000"),
        ({"extra": {"generator": object()}}, "must be JSON"),
        ({"timeout": 0}, "timeout cannot be 0"),
        ({"temprature": 0}, "no setting temprature"),
        ({"model": 3}, "model must be"),
        ({"size": 256}, "size is that of"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        run(**{"model": draw} | options)
