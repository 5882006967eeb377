import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import datasets
import pytest
from helpers import circle, lines, polygon
from PIL import Image

import infinite_world


def score(cli, *arguments, out="report"):
    cli("score", *arguments, "--out", out, "--workers", 1)
    return json.loads(Path(out, "summary.json").read_text())


def table(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_prompts(**captions):
    Path("p.jsonl").write_text("".join(json.dumps({"id": id, "caption": it}) + "\n" for id, it in captions.items()))
    Path("images").mkdir(exist_ok=True)


@pytest.fixture
def perfect(cli):
    """The prompts and true images of 36 zero-shot rows."""
    cli("prompts", "--per-class", 1)
    Path("images").mkdir()
    for index in range(36):
        row = infinite_world.sample("3-9", "zero_shot", index)
        row["image"].save(f"images/{row['id']}.{'PNG' if index % 2 else 'png'}")


def test_a_perfect_model_and_the_references(cli, perfect):
    summary = score(cli, "images", "--prompts", "prompts.jsonl")
    assert (summary["zsi"], summary["n"], summary["method"], summary["world"]) == (100, 36, "robust", "3-9")
    assert 85 < summary["zsi_ci"][0] < 95
    nearest = (5 / 6, 8 / 9, 4 / 5, 7 / 8, 6 / 7, 8 / 9)
    assert summary["references"]["copier"] == pytest.approx(25 + 50 * sum(nearest) / 6)
    constant = [infinite_world.score([polygon(n)] * 36, infinite_world.prompts(per_class=1)).zsi for n in range(3, 10)]
    uneven = infinite_world.score([polygon(6, squash=0.6)] * 36, infinite_world.prompts(per_class=1)).zsi
    assert summary["references"]["constant"] == pytest.approx(max(*constant, uneven))
    assert summary["confusion"]["parallel_lines"] == {"asked": [5, 8], "drawn": [5, 8], "images": [[6, 0], [0, 6]]}


def test_every_source_gives_the_same_score(cli, perfect):
    lines(4).save("images/zero_shot-000000.png")
    expected = score(cli, "images", "--prompts", "prompts.jsonl")
    assert expected["zsi"] == pytest.approx(100 - 35 / 36)
    shutil.make_archive("images", "zip", ".", "images")
    prompts = list(infinite_world.prompts(per_class=1))[::-1]
    paths = sorted(Path("images").iterdir(), reverse=True)
    columns = {"id": [it["id"] for it in prompts], "picture": [{"bytes": path.read_bytes()} for path in paths]}
    datasets.Dataset.from_dict(columns).cast_column("picture", datasets.Image()).to_parquet("images.parquet")
    shutil.copytree("images", "captioned")
    rows = [
        {"file_name": path.name, "id": it["id"], "text": it["caption"]} for it, path in zip(prompts, paths, strict=True)
    ]
    Path("captioned/metadata.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for source in (
        ["images.zip", "--prompts", "prompts.jsonl"],
        ["images.parquet", "--prompts", "prompts.jsonl"],
        ["captioned"],
    ):
        summary = score(cli, *source)
        assert (summary["zsi"], summary["prompts_digest"]) == (expected["zsi"], expected["prompts_digest"])


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8", ","), ("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ",")]
)
def test_prompts_as_spreadsheets_save_them(cli, perfect, encoding, delimiter):
    cli("prompts", "--per-class", 1, "--out", "p.csv")
    rows = [{**row, "caption": "un dessin très soigné, réécrit"} for row in table("p.csv")]
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter)
    writer.writerows([[name.title() for name in rows[0]], *(row.values() for row in rows), [""] * 5])
    Path("p.csv").write_bytes(text.getvalue().encode(encoding))
    assert score(cli, "images", "--prompts", "p.csv")["zsi"] == 100
    assert table("report/scores.csv")[0]["caption"] == "un dessin très soigné, réécrit"


def test_prompts_replace_no_other_file(cli):
    Path("prompts.jsonl").write_text("mine")
    assert "--overwrite" in cli("prompts", fails=True) and Path("prompts.jsonl").read_text() == "mine"


def test_nothing_is_dropped_silently(cli):
    write_prompts(a="five lines", b="a square", c="a square", d="a square")
    lines(5).save("images/a_0.png"), lines(4).save("images/a_1.JPG", quality=95), lines(3).save("images/z.png")
    Path("images/b.svg").write_text('<svg viewBox="0 0 9 9"><path d="M2 2H7V7H2Z"/></svg>')
    Path("images/c.png").write_bytes(b"junk")
    summary = score(cli, "images", "--prompts", "p.jsonl")
    assert summary["zsi"] == pytest.approx((82.5 + 100) / 4)
    assert (summary["missing"], list(summary["unreadable"]), summary["extra"]) == (["d"], ["c.png"], ["z.png"])
    assert [row["status"] for row in table("report/scores.csv")] == ["read"] * 3 + ["unreadable", "missing"]
    assert "4 lines, asked for 5" in Path("report/report.html").read_text(encoding="utf-8")


def test_no_match_shows_an_expected_name(cli):
    write_prompts(first="a square")
    polygon(4).save("images/0.png")
    assert "a name like first.png" in cli("score", "images", "--prompts", "p.jsonl", fails=True)


def test_users_text_stays_text(cli):
    caption = "=HYPERLINK(<script>alert</script>) a square"
    Path("images").mkdir()
    Path("p.jsonl").write_text(json.dumps({"id": "@<b>", "caption": caption, "figure": "regular_polygon", "count": 4}))
    circle().save("images/@<b>.png")
    score(cli, "images", "--prompts", "p.jsonl")
    page = Path("report/report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "@<b>" not in page
    assert table("report/scores.csv")[0]["caption"] == "'" + caption
    assert table("report/review.csv")[0]["id"] == "'@<b>"


def test_a_zip_writes_nothing_outside_the_report(cli, tmp_path):
    write_prompts(a="a square")
    circle().save(png := io.BytesIO(), "PNG")
    with zipfile.ZipFile("images.zip", "w") as archive:
        archive.writestr("../../a.png", png.getvalue())
    assert score(cli, "images.zip", "--prompts", "p.jsonl", out="x/y")["flagged"] == 1
    assert [path.parent for path in tmp_path.rglob("*.png")] == [tmp_path / "x/y/exceptions"]


def test_consistency_counts_pairs_of_paraphrases(cli):
    write_prompts(a="five lines", b="5 lines", c="a set of five lines")
    for name, count in {"a_0": 5, "a_1": 5, "b": 5, "c": 4}.items():
        lines(count).save(f"images/{name}.png")
    found = score(cli, "images", "--prompts", "p.jsonl")["consistency"]
    assert found["paraphrases"] == {"pairs": 5, "same_reading": 0.4, "same_score": 0.4, "score_gap": 21}
    assert found["same_caption"]["same_reading"] == 1


def test_review(cli):
    write_prompts(a="a red nonagon", b="a red square", c="a red square")
    circle().save("images/a.png"), circle("blue").save("images/b.png"), polygon(4).save("images/c.png")
    assert "Exceptions, scored 0 (2)" in cli("score", "images", "--prompts", "p.jsonl")
    first, second = table("report/review.csv")
    assert Path("report", first["image"]).read_bytes() == Path("images/a.png").read_bytes()
    sheet = f"Image;Figure;Count;Colour\r\n{first['image']};Regular polygon;9;Red\r\n{second['image']};none;;\r\n"
    Path("report/review.csv").write_bytes(sheet.encode("utf-8-sig"))
    assert "holds verdicts" in cli("score", "images", "--prompts", "p.jsonl", fails=True)
    summary = score(cli, "images", "--prompts", "p.jsonl", "--review", "report/review.csv")
    assert (summary["zsi"], summary["reviewed"]["zsi"]) == pytest.approx((100 / 3, 200 / 3))
    assert Path("report/review.csv").read_bytes() == sheet.encode("utf-8-sig")
    circle("green").save("images/a.png")
    assert "no exception of these" in cli(
        "score", "images", "--prompts", "p.jsonl", "--review", "report/review.csv", fails=True
    )


def test_compare(cli, perfect):
    for epoch, spoilt in enumerate((0, 1, 30)):
        for path in sorted(Path("images").iterdir())[:spoilt]:
            circle().save(path)
        score(cli, "images", "--prompts", "prompts.jsonl", out=f"seed0/epoch{epoch}")
    near, far = (cli("compare", "seed0/epoch0", f"seed0/epoch{epoch}") for epoch in (1, 2))
    assert "-2.8" in near and "cannot separate" in near and "-83.3" in far and "B scores lower" in far
    shutil.copytree("seed0", "seed1")
    cli("compare", *Path().glob("seed*/epoch*"), "--plot", "curves.png")
    assert len(Image.open("curves.png").getcolors(10**6)) > 50
    score(cli, "images", "--prompts", "prompts.jsonl", "--tolerance", "side=0.01", out="strict")
    assert "different metric versions" in cli("compare", "seed0/epoch0", "strict", fails=True)
