"""What real servers do to a session: faults are repeated or named, and only the model's own replies are kept."""

import base64
import email.utils
import itertools
import socket
import threading
import time
from pathlib import Path

import pytest
from endpoint import completion, failure, right_png

from infinite_world import InfiniteWorldError
from infinite_world_harness.models.exchange import Request
from infinite_world_harness.models.session import open_session
from infinite_world_harness.models.settings import ModelSettings, checked
from infinite_world_harness.sources.saved_replies import SavedReplies

KEY = "sk-a-made-up-key"
PNG = right_png("three red parallel lines")


def ask(endpoint, count=3, task="svg", model="tiny", **given):
    """Ask for so many drawings, and return what the folder then holds."""
    settings = checked(ModelSettings, {"base_url": endpoint.url, "concurrency": 1, "progress": False} | given)
    with open_session(model, task, Path("run"), settings, {}) as session:
        session.ask([Request(f"p{n}", f"{n + 3} red parallel lines") for n in range(count)])
    return SavedReplies.of(Path("run"))


def once(number, response):
    return lambda at, body: response if at == number else None


def choice(**fields):
    return 200, {"choices": [fields]}


def image(content):
    return 200, {"data": [{"b64_json": base64.b64encode(content).decode()}]}


@pytest.fixture
def waits(monkeypatch):
    """The seconds that repeats would have waited."""
    waited, wait = [], threading.Event.wait

    def note(event, timeout=None):
        return wait(event) if timeout is None else waited.append(timeout)

    monkeypatch.setattr(threading.Event, "wait", note)
    return waited


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize(
    ("task", "response", "cause"),
    [
        ("svg", failure(503, "busy"), "503: busy"),
        ("svg", (200, {"error": {"code": 429, "message": "Oops", "metadata": {"raw": "slow"}}}), "429: Oops: slow"),
        ("svg", choice(error={"code": 502, "message": "gone"}, message={"content": "<svg"}), "502: gone"),
        ("svg", completion("<svg", "insufficient_system_resource"), "insufficient_system_resource"),
        ("svg", (200, {"choices": []}), "not a chat completion"),
        ("svg", (200, b'{"choices": [{"mess'), "broke off"),
        ("svg", (200, b"{", {"Content-Length": 99}), "cannot reach"),
        ("image", image(PNG[: len(PNG) // 2]), "not a whole image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_servers_fault_is_repeated_or_named(endpoint, waits, number, task, response, cause):
    endpoint.script = lambda at, body: response if at in (number, 3) else image(PNG) if task == "image" else None
    saved = ask(endpoint, 2, task, retries=0)
    assert len(saved.replies) == 1 and cause in saved.failed[f"p{number - 1}", 0]
    saved = ask(endpoint, 2, task, retries=1)
    assert [it.status for it in saved.replies.values()] == ["done"] * 2 and len(endpoint.bodies) == 4
    assert not saved.record.failed


def test_requests_go_side_by_side(endpoint):
    together = threading.Barrier(4, timeout=60)
    endpoint.script = lambda number, body: None if number == 1 else (together.wait(), None)[1]
    assert len(ask(endpoint, 5, concurrency=4).replies) == 5


def test_a_long_retry_after_is_honoured(endpoint, waits):
    date = email.utils.formatdate(time.time() + 1000, usegmt=True)
    asked = {1: 300, 2: date, 3: "soon", 5: 86400}
    endpoint.script = lambda at, body: (*failure(429), {"Retry-After": asked[at]}) if at in asked else None
    with pytest.raises(InfiniteWorldError, match=r"wait 86,400 s.*1 replies so far"):
        ask(endpoint)
    assert waits[0] == 300 and 300 < waits[1] <= 1000 and 0 < waits[2] <= 2 and len(waits) == 3


def test_the_timeout_holds_under_keep_alive_bytes(endpoint):
    endless = (time.sleep(0.01) or b" " for _ in itertools.count())
    endpoint.script = lambda number, body: (200, endless)
    with pytest.raises(InfiniteWorldError, match=r"within the timeout of 0\.2 s"):
        ask(endpoint, 1, timeout=0.2, retries=0)


def test_a_server_that_is_gone_or_out_of_credit_stops_the_run(endpoint):
    endpoint.script = lambda number, body: failure(502) if number > 2 else None
    assert len(ask(endpoint, 20, retries=0).replies) == 2 and len(endpoint.bodies) == 10
    endpoint.script = lambda number, body: failure(429, "pay up", "insufficient_quota") if number > 11 else None
    with pytest.raises(InfiniteWorldError, match=r"pay up.*3 replies so far are kept"):
        ask(endpoint, 20)
    assert len({body["seed"] for body in endpoint.bodies}) == 12  # those that failed wait their turn


@pytest.mark.parametrize("prompt", ["3 red", "4 red"])
@pytest.mark.parametrize("error", [{"message": "No."}, {"metadata": {"reasons": [], "flagged_input": "red"}}])
def test_one_prompts_403_is_a_refusal(endpoint, prompt, error):
    endpoint.script = lambda number, body: (403, {"error": error}) if prompt in str(body) else completion("Yes.")
    account = ask(endpoint).account()
    assert (account["replies"], account["refused"]) == (3, 1)


def test_any_other_403_is_no_refusal(endpoint):
    endpoint.script = lambda number, body: failure(403, "flagged") if number in (1, 4, 5) else completion("Yes.")
    with pytest.raises(InfiniteWorldError, match=r"403: flagged; set OPENAI_API_KEY"):
        ask(endpoint)
    assert [it.status for it in SavedReplies.of(Path("run")).replies.values()] == ["done"]


def test_fields_that_a_server_rejects_are_amended_and_recorded(endpoint):
    def script(number, body):
        if "max_tokens" in body:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return (400, [{"error": {"message": 'Unknown name "seed": Cannot find field.'}}]) if "seed" in body else None

    endpoint.script = script
    account = ask(endpoint, max_tokens=99).account()
    assert (account["replies"], len(endpoint.bodies), endpoint.bodies[-1]["max_completion_tokens"]) == (3, 5, 99)
    assert account["sent"] == {"max_completion_tokens": 99, "seed": False} and "max_tokens" in account["notes"][0]
    assert len(ask(endpoint, 4, max_tokens=99).replies) == 4


@pytest.mark.parametrize("said", ["Unsupported value: 'temperature'", "'max_tokens' is too large"])
def test_a_setting_that_changes_scores_is_never_dropped(endpoint, said):
    endpoint.script = lambda number, body: failure(400, said)
    with pytest.raises(InfiniteWorldError, match=said):
        ask(endpoint, max_tokens=99, temperature=0)
    assert all((body["max_tokens"], body["temperature"]) == (99, 0) for body in endpoint.bodies)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (failure(401, f"Incorrect key: {KEY}"), r"401: Incorrect key: \[key\]; check OPENAI_API_KEY"),
        (failure(404, "no such route"), "no such route; check the model's name"),
        ((200, b"<html>Welcome</html>"), "is not a chat completion"),
        ((200, {"status": "ok"}), "is not a chat completion"),
    ],
)
def test_a_wrong_key_or_address_costs_one_request(endpoint, monkeypatch, response, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint.script = lambda number, body: response
    with pytest.raises(InfiniteWorldError, match=cause):
        ask(endpoint)
    assert len(endpoint.bodies) == 1 and KEY not in Path("run/run.json").read_text()


def test_a_mistake_can_be_mended_in_the_same_folder(endpoint):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"127.0.0.1:{deaf.getsockname()[1]}/v1"
        for mistake, cause in [
            ({"model": "tinny"}, "lists no model 'tinny', but has tiny"),
            ({"base_url": endpoint.url[:-3]}, "usually ends with /v1"),
            ({"base_url": f"http://me:secret@{url}?key=secret"}, f"^cannot reach http://{url}: (?!.*secret)"),
            ({"base_url": url}, "must be an address"),
            ({"base_url": None}, "give --base-url"),
            ({"extra": {"n": 2}}, "cannot set n"),
        ]:
            with pytest.raises(InfiniteWorldError, match=cause):
                ask(endpoint, **mistake)
        assert len(ask(endpoint).replies) == 3
        assert len(ask(endpoint, base_url=f"http://{url}").replies) == 3  # a finished run needs no server


def test_an_image_is_fetched_without_the_key_and_never_from_a_file(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    Path("private.png").write_bytes(PNG)
    endpoint.files["/made.png"] = PNG
    places = [endpoint.url.replace("/v1", "/made.png"), Path("private.png").resolve().as_uri()]
    endpoint.script = lambda number, body: (200, {"data": [{"url": places[number - 1]}]})
    assert list(ask(endpoint, 2, "image").failed) == [("p1", 0)] and endpoint.keys["/made.png"] is None


@pytest.mark.parametrize("change", ["root", "created", "weights", "served"])
def test_another_checkpoint_under_a_served_name_is_refused(endpoint, change):
    Path("step-1").mkdir()
    Path("step-1/model.safetensors").write_bytes(b"first")
    entry = {"id": "tiny", "root": "step-1", "created": 1700000000}
    endpoint.entry = lambda: entry
    assert [len(ask(endpoint, count).replies) for count in (1, 2, 2)] == [1, 2, 2] and len(endpoint.bodies) == 2
    if change == "weights":
        Path("step-1/model.safetensors").write_bytes(b"other")
    elif change == "served":
        endpoint.script = lambda number, body: completion("", model="tiny-2")
    else:
        entry[change] = 2
    with pytest.raises(InfiniteWorldError, match=r"may be from another model.*--same-model"):
        ask(endpoint, 3 if change == "served" else 2)
    assert len(SavedReplies.of(Path("run")).replies) == 2 and len(ask(endpoint, same_model=True).replies) == 3


def test_a_date_that_is_only_the_servers_clock_does_not_hinder_resuming(endpoint, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    clock = itertools.count(int(time.time()))
    endpoint.entry = lambda: {"id": "tiny", "created": next(clock)}
    assert [len(ask(endpoint, count).replies) for count in (1, 2)] == [1, 2]


def test_a_ladder_asks_batch_after_batch_and_resumes(endpoint):
    def script(number, body):
        status, response = completion("up" if len(body["messages"][0]["content"]) < 3 else "stop")
        return failure(402) if number == 3 else (status, response | {"usage": {"completion_tokens": 5}})

    def climb():
        settings = checked(ModelSettings, {"base_url": endpoint.url, "progress": False})
        with open_session("tiny", "svg", Path("run"), settings, {"suite": "ours"}) as session:
            for level in itertools.count(1):
                if [it.answer for it in session.ask([Request(f"rung{level}", "x" * level)]).values()] != ["up"]:
                    return level

    endpoint.script = script
    with pytest.raises(InfiniteWorldError, match="2 replies so far"):
        climb()
    assert (climb(), len(endpoint.bodies), SavedReplies.of(Path("run")).account()["tokens"]) == (3, 4, 15)
