"""`run`, against a stand-in endpoint, callables and a tiny random pipeline."""

import json
import socket
import threading
from pathlib import Path

import filelock
import pytest
from endpoint import completion, failure, right_answer, right_png, right_svg
from helpers import lines

import infinite_world
from infinite_world import InfiniteWorldError

KEY = "sk-a-made-up-key"


def run(model, task="svg", out="run", **options):
    return infinite_world.run(model, task, out, **{"limit": 3, "workers": 1, "progress": False} | options)


def command(endpoint, *flags, model="tiny", task="svg"):
    return "run", model, "--task", task, "--base-url", endpoint.url, "--limit", 3, "--workers", 1, *flags


def stored(name="replies.jsonl"):
    return [json.loads(line) for line in Path("run", name).read_text().splitlines()]


def assert_no_file_holds(secret):
    assert not [path for path in Path().rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]


def test_from_a_name_to_a_report(endpoint, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    flags = ("--samples", 2, "--seed", 7, "--temperature", 0.5, "--max-tokens", 99, "--extra", '{"top_k": 20}')
    printed = cli(*command(endpoint, *flags, "--template", "{caption}\nUse {braces}."))
    summary = json.loads(Path("run/summary.json").read_text())
    assert (summary["zsi"], summary["n"], summary["prompts"]) == (100, 12, 6) and "held out" in printed
    assert [part["n"] for part in summary["by"]["split"]] == [6, 6]
    sampling = {"temperature": 0.5, "max_tokens": 99, "top_k": 20}
    record = {"model": "tiny", "template": "{caption}\nUse {braces}.", "seed": 7, "prompt_seed": 0, "complete": True}
    assert (record | {"sampling": sampling | {"seed": True}}).items() <= summary["run"].items()
    assert "may not be sampling" in printed
    assert all(sampling.items() <= body.items() and "n" not in body for body in endpoint.bodies)
    assert len({body["seed"] for body in endpoint.bodies}) == 12
    assert endpoint.bodies[0]["messages"][0]["content"] == f"{stored('prompts.jsonl')[0]['caption']}\nUse {{braces}}."
    assert stored()[0]["reply"].startswith("Here:") and endpoint.keys["/v1/chat/completions"] == f"Bearer {KEY}"
    assert_no_file_holds(KEY)
    assert infinite_world.report("run", out="again", workers=1).summary["run"] == summary["run"]
    assert infinite_world.report("run/replies.jsonl", "run/prompts.jsonl", "plain", workers=1).zsi == 100


def test_questions_come_with_their_images(endpoint):
    made = run("tiny", "questions", base_url=endpoint.url, limit=8, samples=2, size=128)
    assert (made.accuracy, made.n, list(made.summary["by_split"])) == (1, 16, ["seen", "held out"])
    assert run(right_answer, "questions", "called", prompt_seed=3).accuracy == 1


def test_too_few_questions_to_balance_their_answers_bring_a_note():
    few, more = (run(lambda *_: "irregular", "questions", f"{n}", limit=None, per_class=n) for n in (1, 2))
    assert "a guess can be perfect: regularity." in few._repr_html_() and "a guess" not in more._repr_html_()


def test_images_from_an_endpoint(endpoint, monkeypatch):
    def script(number, body):
        if number == 2:
            endpoint.files["/made.png"] = right_png(body["prompt"])
            return 200, {"data": [{"url": endpoint.url.replace("/v1", "/made.png")}]}
        if number == 4:
            Path("private.png").write_bytes(right_png(body["prompt"]))
            return 200, {"data": [{"url": Path("private.png").resolve().as_uri()}]}
        return failure(400, "not allowed", "moderation_blocked") if number == 3 else None

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint.script = script
    made = run("tiny", "image", base_url=endpoint.url, extra={"size": "256x256"}, concurrency=1)
    assert (made.zsi, made.n, made.summary["run"]["refused"], made.complete) == (80, 5, 1, False)
    assert endpoint.keys["/made.png"] is None and endpoint.bodies[0].keys() == {"model", "prompt", "size"}
    Path("run", stored()[0]["file"]).unlink()
    assert run("tiny", "image", base_url=endpoint.url, extra={"size": "256x256"}).n == 6 and len(endpoint.bodies) == 8


def test_requests_go_side_by_side_and_are_retried(endpoint):
    together = threading.Barrier(4, timeout=60)

    def script(number, body):
        if number in range(4, 8):
            together.wait()
        return {1: failure(429), 2: failure(503), 5: failure(500)}.get(number)

    endpoint.script = script
    made = run("tiny", base_url=endpoint.url, concurrency=4)
    assert (made.zsi, made.complete, len(endpoint.bodies)) == (100, True, 9)


def test_a_failed_request_is_no_wrong_answer_and_only_it_is_sent_again(endpoint, cli):
    endpoint.script = lambda number, body: failure(500, "<b>out of memory") if number in (2, 5) else None
    printed = cli(*command(endpoint, "--retries", 0), fails=True)
    summary = json.loads(Path("run/summary.json").read_text())
    assert (summary["zsi"], summary["n"], summary["missing"], len(summary["run"]["failed"])) == (100, 4, [], 2)
    assert "Incomplete: 2 of 6" in printed and "out of memory" in printed
    page = Path("run/report.html").read_text()
    assert "Incomplete: 2 of 6" in page and "<b>out of" not in page
    with open("run/replies.jsonl", "a") as file:
        file.write('{"id": "zero_shot-000001", "sam')
    assert "Incomplete" not in cli(*command(endpoint, "--concurrency", 1))
    assert (
        len(endpoint.bodies) == 8 and len(stored()) == 6 and not json.loads(Path("run/run.json").read_text())["failed"]
    )
    endpoint.shutdown()
    cli(*command(endpoint))


def test_a_server_that_is_gone_or_out_of_credit_stops_the_run(endpoint):
    endpoint.script = lambda number, body: failure(502) if number > 2 else None
    made = run("tiny", base_url=endpoint.url, limit=20, retries=0, concurrency=1)
    assert (made.n, made.complete, len(endpoint.bodies)) == (2, False, 10)
    endpoint.script = lambda number, body: failure(429, "pay up", "insufficient_quota") if number > 11 else None
    with pytest.raises(InfiniteWorldError, match=r"pay up.*3 replies so far are kept"):
        run("tiny", base_url=endpoint.url, limit=20, retries=0, concurrency=1)
    assert len({body["seed"] for body in endpoint.bodies}) == 12  # those that failed wait their turn


def test_refusals_and_replies_cut_off_are_counted_apart(endpoint):
    endpoint.script = lambda number, body: {
        1: completion(None, refusal="No."),
        2: completion("I'm sorry, but I can't draw."),
        3: completion("<svg><pol", "length", reasoning_content="Hm."),
        4: completion("A fine figure.", model="other"),
    }.get(number)
    made = run("tiny", base_url=endpoint.url, concurrency=1)
    account = made.summary["run"]
    assert (account["refused"], account["cut_off"], made.complete, made.zsi) == (2, 1, True, pytest.approx(100 / 3))
    assert stored()[2]["reasoning"] == "Hm." and "named these models (2): other, tiny" in made._repr_html_()
    infinite_world.compare(made, table="t.md")
    assert "token limit: 1 of 6 in run. Refused by the model: 2 of 6 in run." in Path("t.md").read_text()


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (failure(401, f"Incorrect key: {KEY}"), "401: Incorrect key: [key]; check OPENAI_API_KEY"),
        (failure(404, "no such route"), "no such route; check the model's name"),
        ((200, b"<html>Welcome</html>"), "is not a chat completion"),
        ((200, {"status": "ok"}), "is not a chat completion"),
    ],
)
def test_a_wrong_key_or_address_costs_one_request(endpoint, cli, monkeypatch, response, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint.script = lambda number, body: response
    assert cause in cli(*command(endpoint), fails=True) and len(endpoint.bodies) == 1
    assert_no_file_holds(KEY)


def test_a_mistake_can_be_mended_in_the_same_folder(endpoint, cli):
    assert "lists no model 'tinny', but has tiny" in cli(*command(endpoint, model="tinny"), fails=True)
    assert "usually ends with /v1" in cli(*command(endpoint, "--base-url", endpoint.url[:-3]), fails=True)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"127.0.0.1:{deaf.getsockname()[1]}/v1"
        printed = cli(*command(endpoint, "--base-url", f"http://me:secret@{url}"), fails=True)
    assert f"cannot reach http://{url}" in printed and "secret" not in printed
    assert "must be an address" in cli(*command(endpoint, "--base-url", url), fails=True)
    assert "JSON object" in cli(*command(endpoint, "--extra", "top_k=2"), fails=True)
    assert "cannot set n" in cli(*command(endpoint, "--extra", '{"n": 2}'), fails=True)
    assert "100.0" in cli(*command(endpoint))


def draw(prompt, **sampling):
    return right_svg(prompt.splitlines()[0].rpartition("SVG: ")[2])


@pytest.mark.parametrize(
    "change",
    [
        *({"seed": 1}, {"prompt_seed": 1}, {"samples": 2}, {"limit": 2}, {"temperature": 0}, {"name": "other"}),
        *({"template": "{caption}"}, {"world": "3-15"}, {"splits": "zero_shot"}, {"task": "image"}),
    ],
    ids=str,
)
def test_other_settings_in_the_same_folder_are_refused(change):
    run(draw, limit=1)
    before = {path: path.read_bytes() for path in Path("run").glob("*.*")}
    with pytest.raises(InfiniteWorldError, match=f"holds a run with .*{next(iter(change)).replace('name', 'model')}"):
        run(draw, **{"limit": 1} | change)
    assert before == {path: path.read_bytes() for path in Path("run").glob("*.*")}


@pytest.mark.parametrize("name", ["run.json", "prompts.jsonl", "replies.jsonl", "summary.json"])
def test_a_users_file_is_left_alone(name):
    Path(name).write_text("{}")
    with pytest.raises(InfiniteWorldError, match=f"{name} is not from a run"):
        run(draw, out=".")
    assert Path(name).read_text() == "{}"


def test_two_runs_or_two_nameless_functions_never_share_a_folder():
    with filelock.FileLock("run/.run.lock"), pytest.raises(InfiniteWorldError, match="another run"):
        run(draw)
    run(lambda prompt: "", limit=1)
    with pytest.raises(InfiniteWorldError, match="may be from another model"):
        run(lambda prompt: "<svg/>", limit=1)


def test_a_callable_resumes_after_errors_and_an_interruption():
    calls = []

    def model(prompt, seed, steps):
        calls.append(seed)
        if len(calls) in (1, 3, 5):
            raise {1: ZeroDivisionError, 3: MemoryError, 5: KeyboardInterrupt}[len(calls)]
        return lines(steps)

    for error in (ZeroDivisionError, KeyboardInterrupt):
        with pytest.raises(error):
            run(model, "image", extra={"steps": 3})
    assert len(stored()) == 2 and not infinite_world.report("run", out="part", workers=1).complete
    made = run(model, "image", extra={"steps": 3})
    assert (made.n, made.complete, len(calls), len(set(calls))) == (6, True, 10, 6)
    assert made.summary["run"]["model"] == "model" and made.by["count"][3].exact > 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "draw"}, "task takes"),
        ({"template": "{question}"}, "must hold {caption}"),
        ({"splits": ["test"]}, "the splits of 3-9"),
        ({"samples": 0}, "samples"),
        ({"samples": 10**7}, "at most 1,000,000"),
        ({"extra": {"generator": object()}}, "must be JSON"),
        ({"model": "tiny"}, "give --base-url"),
        ({"model": 3}, "model must be"),
        ({"size": 256}, "size is that of"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        run(**{"model": draw} | options)


def save_tiny_pipeline(diffusers, **options):
    import transformers

    letters = ["<|startoftext|>", "<|endoftext|>", *(it + end for it in "abcdeilnors" for end in ("", "</w>"))]
    words = transformers.CLIPTokenizer({it: n for n, it in enumerate(letters)}, [], model_max_length=16)
    small = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    text = transformers.CLIPTextConfig(vocab_size=len(letters), bos_token_id=0, eos_token_id=1, **small)
    blocks = {"block_out_channels": (8,), "norm_num_groups": 1, "layers_per_block": 1, "sample_size": 16}
    plain = {"down_block_types": ("DownBlock2D",), "up_block_types": ("UpBlock2D",)}
    unet = diffusers.UNet2DConditionModel(cross_attention_dim=8, **plain, **blocks)
    parts = (diffusers.AutoencoderKL(**blocks), transformers.CLIPTextModel(text), words, unet)
    scheduler = diffusers.DDIMScheduler(steps_offset=1, clip_sample=False)
    pipeline = diffusers.StableDiffusionPipeline(*parts, scheduler, None, None, requires_safety_checker=False)
    pipeline.save_pretrained("tiny", **options)
    return pipeline


@pytest.mark.extra
def test_a_tiny_random_pipeline(cli):
    diffusers = pytest.importorskip("diffusers", reason="diffusers comes with the `dev` extra")
    pipeline, steps = save_tiny_pipeline(diffusers), {"num_inference_steps": 2}
    flags = ("--task", "image", "--limit", 1, "--samples", 2, "--workers", 1)
    assert "num_steps is not a setting" in cli("run", "tiny", *flags, "--extra", '{"num_steps": 2}', fails=True)
    assert "cannot load the pipeline ./none" in cli("run", "./none", *flags, fails=True)
    cli("run", "tiny", *flags, "--extra", json.dumps(steps))
    made = run(pipeline, "image", "object", limit=1, samples=2, extra=steps)
    images = [[path.read_bytes() for path in sorted(Path(it).glob("images/*/*.png"))] for it in ("run", "object")]
    assert images[0] == images[1] and len(set(images[0])) == 4
    assert (made.n, made.exact, made.summary["run"]["through"]) == (4, 0, "diffusers")
    for weights in Path("tiny").rglob("*.safetensors"):
        weights.unlink()
    save_tiny_pipeline(diffusers, safe_serialization=False)
    assert "safetensors" in cli("run", "tiny", *flags, "--out", "pickled", fails=True)
