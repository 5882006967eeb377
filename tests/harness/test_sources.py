"""Tables as people save them, tables of replies, archives, and the limits on their sizes."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import lines, svg_of

import infinite_world
from infinite_world import InfiniteWorldError
from infinite_world_evaluator.support.replies import MOST_REPLY_CHARS
from infinite_world_harness.sources.tables import csv_text, read_table, with_cells

PROMPTS = [{"id": "a", "caption": "five red parallel lines"}, {"id": "b", "caption": "a blue regular hexagon"}]
FIVE, SIX = svg_of("parallel_lines", 5, "red"), svg_of("regular_polygon", 6, "blue")


def report(images, prompts=PROMPTS, **options):
    return infinite_world.report(images, prompts, workers=1, progress=False, **options)


def write_lines(*rows):
    Path("r.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "r.jsonl"


@pytest.mark.parametrize(
    "saved",
    [
        "Results of March\n\n{header}\n{first}\n{second}\n",
        "Results, March,\n,,\n{header}\n{first}\n,,\n{second}",
        '# exported: 2026-03-01, by "me\n# id: 7\n{header}\n{first}\n{second}\n# end of file\n',
        "ID,4711\nCount,2\n{header}\n{first}\n{second}\n",
        pytest.param("# a setting: 1\n" * 300 + "{header}\n{first}\n{second}\n", id="many comments"),
        "sep=,\n{header}\n{first}\n{second}\n",
        "Prompt,,Other\n{header}\n{first}\n{second}\n",
        "```csv\n{header}\n{first}\n{second}\n```\n",
        "{header}\n{first}\n{header}\n{second}\nTotal,,2\n",
    ],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_what_stands_round_a_table_is_no_part_of_it(saved, delimiter):
    text = saved.format(header="ID,Reply,Note", first='a,"x\nid caption\n",n', second="b,# five,")
    Path("t.csv").write_text(text.replace(",", delimiter))
    rows = [row for _, row in read_table(Path("t.csv"))]
    assert rows == [{"id": "a", "reply": "x\nid caption", "note": "n"}, {"id": "b", "reply": "# five", "note": ""}]
    Path("t.csv").write_bytes(with_cells(Path("t.csv"), "id", lambda name: name == "b", {"note": "seen"}))
    assert [row["note"] for _, row in read_table(Path("t.csv"))] == ["n", "seen"]
    assert Path("t.csv").read_text().startswith(text.replace(",", delimiter).partition("\n")[0])


def test_an_error_under_a_title_names_the_files_own_line():
    Path("p.csv").write_text("Title\n\nid,caption\na,a square\na,a square\n")
    with pytest.raises(InfiniteWorldError, match="line 5: the id 'a' occurs twice"):
        report({"a": lines(3)}, "p.csv")


@pytest.mark.parametrize("cell", ["=1+1", " =1+1", "\xa0+1", "\n@a", "'-1", "\uff1d1"])
def test_a_formula_stays_text(cell):
    text = csv_text(["id", "caption"], [{"id": "a", "caption": cell}])
    Path("t.csv").write_text(text, encoding="utf-8", newline="")
    assert list(csv.reader(io.StringIO(text)))[1][1] == "'" + cell
    assert next(read_table(Path("t.csv")))[1]["caption"] == cell.strip()


@pytest.mark.parametrize(
    "replies",
    [
        [{"id": "a", "reply": FIVE}, {"id": "b", "reply": SIX}],
        {"a": FIVE, "b": [SIX]},
        {"a": {"svg": FIVE}, "b": {"svg": SIX}},
    ],
)
def test_replies_in_json_for_prompts_with_a_kind_of_their_own(replies):
    Path("replies.json").write_text(f"```json\n{json.dumps(replies, indent=2)}\n```")
    assert report("replies.json", [PROMPTS[0] | {"kind": "count"}, PROMPTS[1] | {"kind": "hard"}]).zsi == 100


def test_ids_that_pandas_wrote_with_a_point():
    assert report({"1": lines(5)}, [{"id": 1.0, "caption": "five lines"}]).zsi == 100


def test_archives_that_cannot_be_read_say_what_to_do():
    Path("images").mkdir()
    lines(5).save("images/a.png")
    for name in (".DS_Store", "Thumbs.db", "._a.png"):
        Path("images", name).write_text("x")
    assert report(shutil.make_archive("whole", "zip", "images")).summary["extra"] == []
    whole = Path("whole.zip").read_bytes()
    Path("short.zip").write_bytes(whole[:-40])
    start = zipfile.ZipFile("whole.zip").getinfo("a.png").header_offset + 60
    Path("flipped.zip").write_bytes(whole[:start] + bytes(8) + whole[start + 8 :])
    with zipfile.ZipFile("nested.zip", "w") as archive:
        archive.write("whole.zip"), archive.writestr("README.md", "Ours")
    shutil.make_archive("packed/images", "gztar", "images")
    write_lines({"id": "a", "svg": FIVE})
    shutil.make_archive("table", "zip", ".", "r.jsonl")
    advice = {"table.zip": "give that file"} | dict.fromkeys(("packed/images.tar.gz", "packed", "nested.zip"), "unpack")
    for name, words in (advice | dict.fromkeys(("short.zip", "flipped.zip"), "damaged.*make the zip")).items():
        with pytest.raises(InfiniteWorldError, match=words):
            report(name)


def test_replies_without_an_answer_are_counted_by_their_cause():
    replies = [f"<think>{FIVE}", FIVE[:-9], f"<think>{FIVE}</think>", FIVE + " " * MOST_REPLY_CHARS + ".", "No."]
    made = report(write_lines({"id": "a", "reply": replies}))
    assert (made.zsi, made.summary["faults"]) == (0, {"cut_off": 2, "reasoning_only": 1, "too_large": 1})
    assert "too large" in made.summary["unreadable"]["a/3.txt"]
    for text in (made._repr_html_(), Path("report/report.html").read_text(encoding="utf-8")):
        assert "cut off (2)" in text and "only reasoning and no answer (1)" in text


def test_reasoning_that_only_the_row_tells_of_is_no_answer():
    rows = [
        {"reply": FIVE, "prompt": "five red lines <think>\n"},
        {"reply": "", "reasoning_content": FIVE},
        {"reply": [{"role": "assistant", "content": None, "reasoning_content": FIVE}]},
        {"reply": [{"type": "reasoning", "text": FIVE}]},
    ]
    made = report(write_lines(*({"id": "a", **row} for row in rows)))
    assert (made.zsi, made.summary["faults"]) == (0, {"cut_off": 1, "reasoning_only": 2})
    prompts = [{"id": "a", "figure": "lines", "caption": "Draw five lines. <think>"}]
    assert report(write_lines({"id": "a", "reply": [FIVE, f"</think>{FIVE}"]}), prompts).zsi == 50


def test_the_limits_hold_for_answers_and_for_a_caption_with_fields():
    answers = ["x" * MOST_REPLY_CHARS + " 5", "<think>" + "hm " * 20_000 + "</think>5", "<think>5", "5E+00"]
    questions = [{"id": n, "kind": "count", "figure": "parallel_lines", "count": 5} for n in range(4)]
    made = report(write_lines(*({"id": n, "answer": it} for n, it in enumerate(answers))), questions)
    assert (made.accuracy, made.summary["faults"]) == (0.5, {"too_large": 1, "cut_off": 1})
    assert [row["parsed"] for _, row in read_table(Path("report/graded_answers.csv"))] == [
        "too large",
        "5",
        "unparsed",
        "5",
    ]
    assert Path("report/graded_answers.csv").stat().st_size < 2 * 32_767
    with pytest.raises(InfiniteWorldError, match="too large"):
        report({"a": lines(5)}, [{"id": "a", "figure": "lines", "caption": "x" * 10_001}])


def test_replies_score_the_same_in_every_form():
    fenced = f'Here, with "pleasure":\n```svg\n{FIVE}\n```' + " " * 200_000 + "."
    with open("r.csv", "w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([("ID", "Response"), ("a", fenced), ("b", SIX), ("b", "")])
    assert report("r.csv").zsi == 75
    chat = [{"role": "user", "content": SIX}, {"role": "assistant", "content": [{"type": "text", "text": FIVE}]}]
    made = report(write_lines({"id": "a", "completion": chat}, {"id": "b", "completion": [SIX, "No."]}), iter(PROMPTS))
    assert (made.zsi, made.n, made.summary["unreadable"]) == (75, 3, {"b/1.txt": "the reply holds no SVG"})
    assert report(write_lines({**PROMPTS[0], "svg": FIVE}), None).zsi == 100


def test_a_reply_that_names_a_file_is_not_opened():
    lines(5).save("five.png")
    made = report(write_lines({"id": "a", "svg": "five.png"}))
    assert (made.zsi, made.summary["missing"]) == (0, ["b"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": "a", "picture": FIVE}, "needs the columns id and one of svg"),
        ({"svg": FIVE}, "line 1: it has no id"),
        ({"id": "a", "svg": {"path": "five.png"}}, "line 1: a reply must be text"),
        ({"id": "z", "svg": FIVE}, "matches a prompt's id"),
    ],
)
def test_a_bad_table_of_replies(row, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        report(write_lines(row))
