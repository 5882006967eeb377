"""The app's routes, without a browser."""

import gzip
import io
import json
import shutil
import socket
import zipfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from helpers import lines, polygon, svg_of, wait_for

import infinite_world
from infinite_world_cli.app import server, uploads
from infinite_world_harness.people.studies import Study

PROMPTS = ("p.csv", b"id,caption\na,five lines\nb,five lines\n")
QUESTIONS = list(infinite_world.prompts("3-9-qa", per_class=1))


@pytest.fixture
def client():
    return TestClient(server.main_app(Study(Path("drawings"))), "http://testserver/app")


def png(image):
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def zipped(name, **members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for stem, content in members.items():
            archive.writestr(f"{stem}.png", content)
    return name, buffer.getvalue()


def jsonl(name, rows):
    return name, "".join(json.dumps(row) + "\n" for row in rows).encode()


def scored(client, outputs, prompts=None, world_file=None, **settings):
    """Upload files, and return the run's last state or the refusal, with its key."""
    parts = [*(("outputs", each) for each in outputs), ("prompts", prompts), ("world_file", world_file)]
    started = client.post("/runs", files=[part for part in parts if part[1]], data=settings).json()
    if "key" not in started:
        return {"error": started["detail"]}
    route, state = f"/runs/{started['key']}", {}
    wait_for(lambda: state.update(client.get(route).json()) or state.get("kind") or state.get("detail"))
    return {"error": state["detail"]} if "detail" in state else client.get(f"{route}/page").json() | started


def summary_of(client, run):
    return json.loads(
        zipfile.ZipFile(io.BytesIO(client.get(f"/runs/{run['key']}/report.zip").content)).read("summary.json")
    )


def test_pasted_text_is_never_a_path(client):
    polygon(4).save("a.png")
    assert client.post("/picture", content=b"a.png").status_code == 400
    assert client.get("/worlds/world.toml/classes").json()["detail"].startswith("the worlds are 3-9")


def test_the_prompts_are_those_of_the_command(client, cli):
    cli("prompts", "--split", "validation", "--split", "zero_shot", "--seed", 3, "--per-class", 1)
    sent = client.get("/worlds/3-9/prompts?split=validation&split=zero_shot&seed=3&per_class=1")
    assert sent.content == Path("prompts.jsonl").read_bytes()


def test_every_world_is_browsed(client):
    for world in client.get("/worlds").json():
        figures = client.get(f"/worlds/{world['name']}/classes").json()
        held_out = sum(len(it["held_out"]) for counts in figures.values() for it in counts.values())
        assert held_out == len(list(infinite_world.prompts(world["name"], per_class=1)))


@pytest.mark.parametrize(
    ("outputs", "prompts", "cause"),
    [
        ([], PROMPTS, "add the model's images"),
        ([("a.png", png(lines(4)))], None, "add a prompts file"),
        ([("a.png", b"")], ("paper.pdf", b"%PDF-1.4\n"), "paper.pdf is not a table of prompts"),
        ([("a.png", b"")], ("paper.csv", b"%PDF-1.4\n1 0 obj\n"), "paper.csv is not a table"),
        ([("a.zip", b"junk")], PROMPTS, "a.zip"),
        ([("a.tar.gz", gzip.compress(bytes(1024)))], PROMPTS, "zip"),
        ([zipped("a.zip", a=bytes(2**21))], PROMPTS, "limit of 1 MB"),
        ([zipped("a.zip", a=b""), ("b.png", b"")], PROMPTS, "not both"),
        ([("a.png", b""), ("a.png", b"")], PROMPTS, "two of the files are named a.png"),
        ([("s_a.png", b""), ("s_b.png", b"")], PROMPTS, "They fit better with File names set to “file-end”"),
        ([jsonl("x.jsonl", [QUESTIONS[0] | {"response": "5"}])], None, "x.jsonl holds answers, which need their"),
        ([jsonl("x.jsonl", [{"id": 1, "response": "5"}])], ("q.csv", b"id,question\n1,Why?\n"), "the Worlds screen"),
    ],
)
def test_a_refusal_names_its_cause_in_the_screens_words(client, monkeypatch, outputs, prompts, cause):
    monkeypatch.setattr(uploads, "MOST_UNPACKED_MB", 1)
    error = scored(client, outputs, prompts)["error"]
    assert cause in error
    assert not any(stranger in error for stranger in ("--", "infinite-world", "uploads"))


def test_loose_files_zips_and_replies_give_one_score(client):
    four, five = png(lines(4)), png(lines(5))
    replies = [{"id": name, "reply": f"Here: {svg_of('parallel_lines', n, 'red')}"} for name, n in (("a", 4), ("b", 5))]
    for outputs in (
        [("run/a.png", four), ("../b.png", five)],
        [zipped("both.zip", a=four, b=five)],
        [zipped("one.zip", a=four), zipped("two.zip", b=five)],
        [jsonl("replies.jsonl", replies), (".DS_Store", b"")],
        [("replies.json", json.dumps(replies).encode())],
    ):
        run = scored(client, outputs, ("p.csv", b"id,caption,kind\na,five lines,easy\nb,five lines,hard\n"))
        assert summary_of(client, run)["zsi"] == 82.5
    client.delete(f"/runs/{run['key']}")
    assert "no longer has" in client.get(f"/runs/{run['key']}/report.zip").json()["detail"]


def test_the_world_is_chosen_or_uploaded(client):
    images, own = [("a.png", png(lines(5)))], ("pond.toml", b'counts = "3-6"\n')
    assert summary_of(client, scored(client, images, PROMPTS, world="3-30"))["world"] == "3-30"
    assert summary_of(client, scored(client, images, PROMPTS, own))["world"] == "pond"
    assert scored(client, images, PROMPTS, ("pond.toml", b"size = 1"))["error"].startswith("pond.toml: size 1")


def test_answers_are_scored_whatever_world_is_chosen(client):
    answers = jsonl("answers.jsonl", [{"id": row["id"], "answer": "<b>"} for row in [*QUESTIONS, {"id": "<i>"}]])
    run = scored(client, [answers], jsonl("questions.jsonl", QUESTIONS), world="3-9-qa")
    assert run["kind"] == "answers" and "&lt;i&gt;" in run["page"] and "<i>" not in run["page"]


def test_bench_folders_are_opened_however_they_are_packed(client):
    infinite_world.bench(lambda image, question: "3", "questions", "runs/a", "lines", name="m", progress=False)

    def opened(*files):
        return client.post("/bench", files=[("files", each) for each in files]).json()

    summary, archive = Path("runs/a/bench.json").read_bytes(), Path(shutil.make_archive("all", "zip", ".", "runs"))
    whole, alone = opened(("all.zip", archive.read_bytes()), ("../../b/bench.json", summary))
    found = client.get("/bench", params={"upload": [whole, alone, "gone"]}).json()
    assert [row["name"] for row in found["boards"][0]["rows"]] == ["m in a", "m in b"]
    assert list(found["failures"]) == ["gone"]
    assert [it["outcome"] for it in client.get(f"/bench/{whole}/lines/0").json()].count("passed") == 5
    assert client.get(f"/bench/{whole}/lines/0/9?side=64&overlay=true").content.startswith(b"\x89PNG")
    assert client.get(f"/bench/{alone}/lines/0").json()["detail"].startswith("b/")
    assert "damaged" in opened(("all.zip", archive.read_bytes()[:-40]))["detail"]
    assert opened(("c/bench.json", b"[]"))["detail"].startswith("c has no bench.json")


def test_a_reply_to_a_problem_is_never_a_path(client):
    lines(3).save("a.png")
    problem = {"track": "lines", "rung": 0, "number": 0, "seed": 0}

    def verdict(task, reply, **changes):
        return client.post("/suite/verdict", params=problem | {"task": task} | changes, content=reply).json()

    assert verdict("image", png(lines(3)))["passed"]
    assert verdict("image", b"a.png")["outcome"] == verdict("svg", b"a.png")["outcome"] == "no answer"
    assert "takes text" in verdict("svg", png(lines(3)))["detail"]
    assert "no such problem" in verdict("svg", b"", rung=-1)["detail"]


def test_a_server_without_feedback_reads_nothing():
    client = TestClient(server.main_app(study := Study(Path("drawings"), False)), "http://testserver/app")
    ann, ben = ({"X-Secret": letter * 16, "X-Study": study.id} for letter in "ab")
    times = {"shown_at": "2026-01-02T10:00:00Z", "confirmed_at": "2026-01-02T10:00:05Z"}
    drawing = {"strokes": [["corners", [[0.1, 0.1], [0.9, 0.2], [0.2, 0.5]]]], **times}
    assert client.put("/drawing/tasks/irregular-3?feedback=true", json=drawing, headers=ann).json()["done"]
    assert client.post("/drawing/open", headers=ben).json()["done"] == []
    assert "once the test is over" in client.post("/drawing/zip", headers=ann).json()["detail"]
    client.post("/drawing/end", headers=ann)
    assert client.post("/drawing/results", headers=ann).json() is None
    assert [client.post(route, content=png(lines(4))).status_code for route in ("/picture", "/runs")] == [404, 404]


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: it is in use" in cli("app", "--no-feedback", "--port", port, fails=True)
    assert not Path("drawings").exists()
