"""The app, the review command and the report, as a person uses them in Chromium."""

import base64
import contextlib
import csv
import json
import shutil
import socket
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, circle, environment, lines, polygon, svg_of, wait_for

import infinite_world

expect = pytest.importorskip("playwright.sync_api", reason="Playwright comes with the `dev` extra").expect
expect.set_options(timeout=120_000)
pytestmark = pytest.mark.extra

DESKTOP = {"viewport": {"width": 1200, "height": 800}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 390, "height": 664}, "color_scheme": "dark", "has_touch": True, "is_mobile": True}
INK = "pad.getContext('2d').getImageData(0, 0, 1024, 1024).data.some(Boolean)"
FITS = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(*arguments, scratch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = environment(GRADIO_TEMP_DIR=str(scratch / "gradio"), TMPDIR=str(scratch))
    with subprocess.Popen([*COMMAND, *arguments, "--port", str(port)], env=env) as server:
        try:
            wait_for(lambda: is_listening(port) or server.poll() is not None)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def drawings(tmp_path_factory):
    return tmp_path_factory.mktemp("app") / "drawings"


@pytest.fixture(scope="module")
def url(browser, drawings):
    with serving("app", "--drawings", drawings, scratch=drawings.parent) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Open an address in a new browser profile. The test fails on a script error, or a request to another host."""
    contexts, faults = [], []

    def open_page(address, device=DESKTOP):
        contexts.append(browser.new_context(**device))
        page, own = contexts[-1].new_page(), (address.partition("#")[0], "blob:", "data:")
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: dialog.accept())
        page.route(lambda asked: not asked.startswith(own), lambda route: (faults.append(route), route.abort()))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def outputs():
    """A zip in which `a` scores 65, `b` 100, and `c` is an exception."""
    Path("images").mkdir()
    lines(4).save("images/a.png"), lines(5).save("images/b.png"), circle().save("images/c.png")
    Path("p.csv").write_text("id,caption\na,five parallel lines\nb,five parallel lines\nc,a red regular 12-gon\n")
    return shutil.make_archive("images", "zip", "images")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_trying_one_picture(visit, url, device):
    page = visit(url, device)
    for example, outcome in {
        "From the dataset": "100of 100",
        "A model's reply": "6 sides, asked for 7",
        "One line short": "65of 100",
        "Decorated": "100of 100",
        "A star": "0of 100: star",
    }.items():
        press(page, example)
        expect(page.locator("#grade")).to_contain_text(outcome)
    polygon(6).save("lone.png")
    page.locator("#picture-drop input").set_input_files("lone.png")
    expect(page.locator("#reading")).to_contain_text("Read in lone.pngred regular polygon with 6 sides")
    page.get_by_label("Caption to score").fill("a blue hexagon")
    expect(page.locator("#grade")).to_contain_text("50of 100: red, asked for blue")
    page.get_by_label("Or paste SVG").fill("I cannot draw <b>that</b>.")
    expect(page.locator("#picture-message")).to_contain_text("Cannot read the pasted text: it does not hold")
    expect(page.locator("#picture-read")).to_be_hidden()
    paste = """bytes => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.svg"));
        document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
    }"""
    page.evaluate(paste, list(svg_of("regular_polygon", 6, "blue").encode()))
    expect(page.locator("#grade")).to_contain_text("exactly right")
    assert page.evaluate(FITS)


def test_browsing_the_worlds(visit, url):
    page = visit(url + "#worlds", PHONE)
    expect(page.locator("#classes .chips .held")).to_have_text(["◆5", "◆8", "◆4", "◆7", "◆6", "◆9"])
    page.locator("[name=split]").select_option("zero_shot")
    page.get_by_label("Seed", exact=True).fill("7")
    expect(page.locator("#rows figure").first).to_contain_text(
        infinite_world.sample("3-9", "zero_shot", 0, 7)["caption"]
    )
    page.locator("[name=splits]").select_option("shown")
    rows = map(json.loads, Path(downloaded(page, "Download the prompts")).read_text().splitlines())
    assert list(rows) == list(infinite_world.prompts(seed=7)) and page.evaluate(FITS)


def test_scoring_and_reviewing_uploads(visit, url, outputs, cli):
    page = visit(url + "#score")
    expect(page.locator("#limits")).to_contain_text("200 MB")
    with open("large.zip", "wb") as large:
        large.truncate(201 * 2**20)
    page.locator("#outputs input").set_input_files("large.zip")
    press(page, "Score")
    for place in ("#outputs", "#score-message"):
        expect(page.locator(place)).to_contain_text("large.zip has 201 MB, and the limit is 200 MB")
    page.locator("#outputs input").set_input_files(outputs)
    page.locator("#prompts input").set_input_files("p.csv")
    press(page, "Score")
    expect(page.locator("#result-title")).to_have_text("Result for images.zip, with p.csv")
    report = page.frame_locator("iframe[title=Report]")
    expect(report.get_by_text("4 lines, asked for 5")).to_be_visible()
    assert report.locator("html").evaluate("root => root.scrollHeight <= innerHeight")

    press(page, "Review 1 image")
    page.keyboard.type("r12r\n")
    expect(page.locator(".standing")).to_contain_text("First ZSI 55.0 · after review 88.3")
    assert "12-gon" not in page.locator("#review").inner_html()
    shutil.unpack_archive(downloaded(page, "Download the report"), "sent")
    assert "88.3" in cli("score", outputs, "--prompts", "p.csv", "--review", "sent/review.csv", "--workers", 1)

    page.locator("#score-form [name=world]").select_option("3-30")
    expect(page.locator("#result")).to_be_hidden()
    press(page, "Score")
    expect(page.locator("#reviewed")).to_contain_text("With 1 verdict, ZSI is 88.3")
    page.reload()
    expect(page.locator("#result-title")).to_contain_text("images.zip, with p.csv, in the world 3-30")
    page.locator("#outputs input").set_input_files("images/a.png")
    expect(page.locator("#result")).to_be_hidden()


def test_the_review_command_saves_as_it_goes(visit, outputs, tmp_path):
    infinite_world.report(outputs, "p.csv", workers=1)
    with serving("review", "report", scratch=tmp_path) as address:
        page = visit(address, PHONE)
        for choice in ("irregular polygon", "6", "red", "Save"):
            press(page, choice)
        expect(page.locator(".standing")).to_contain_text("after review 67.5")
        assert page.evaluate(FITS) and page.locator("img.picture").evaluate("image => image.decode()") is None
    assert [(row["figure"], row["count"]) for row in rows_of("report/review.csv")] == [("irregular_polygon", "6")]
    press(page, "no figure")
    expect(page.locator("#review .message")).to_contain_text("Not saved: the server cannot be reached")


def test_the_report_on_a_phone(visit):
    rows = [row for split in ("validation", "zero_shot") for row in infinite_world.prompts(split=split, per_class=1)]
    rows = [row for row in rows if row["figure"] == "parallel_lines" and row["color"] in ("red", "blue")]
    copier = {row["id"]: lines(row["count"] - row["id"].startswith("zero"), row["color"]) for row in rows}
    infinite_world.report(copier, rows, workers=1)
    page = visit(Path("report/report.html").resolve().as_uri(), PHONE)
    expect(page.locator("h1")).to_contain_text("Generalization is not shown")
    expect(page.locator(".counts .is-held")).to_have_text(["◆50%", "◆80%"])
    expect(page.locator(".counts")).to_be_in_viewport(ratio=1)
    expect(page.locator(".matrices tr:has(td) th.held")).to_have_text(["◆5", "◆8"])
    assert page.evaluate(FITS) and page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 19, 24)"
    reasons = page.locator("figure:visible strong")
    page.get_by_label("Outcome").select_option("wrong count")
    page.get_by_label("Count", exact=True).select_option("8")
    expect(reasons).to_have_text(["7 lines, asked for 8"] * 2)
    page.get_by_label("Colour").select_option("blue")
    expect(reasons).to_have_count(1)
    page.get_by_label("Colour").select_option("any colour")
    page.get_by_label("Outcome").select_option("exactly right")
    expect(reasons).to_have_count(0)
    page.get_by_label("Count", exact=True).select_option("3")
    expect(reasons.first).to_have_text("exactly right")


def corners_on(page, count):
    box = page.locator("#pad").bounding_box()
    centre = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return centre + 0.45 * box["width"] * np.exp(2j * np.pi * np.arange(count + 1) / count)


def draw(page, count):
    start, *corners = corners_on(page, count)
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    for corner in corners:
        page.mouse.move(corner.real, corner.imag, steps=3)
    page.mouse.up()


def begin(visit, url, device=DESKTOP, withheld=False):
    page = visit(url + "#draw", device)
    page.get_by_label("Withhold feedback").set_checked(withheld)
    press(page, "Start")
    expect(page.locator("#task")).to_have_text("Draw a regular polygon with 3 sides")
    return page


def confirm(page, outcome):
    press(page, "Confirm")
    expect(page.locator("#verdict")).to_contain_text(outcome)


def test_the_drawing_test(visit, url, cli):
    page = begin(visit, url)
    confirm(page, "Draw on the canvas first")
    draw(page, 3), draw(page, 5)
    press(page, "Undo")
    confirm(page, "Read: black regular polygon with 3 sides")
    draw(page, 8)
    press(page, "Skip")
    expect(page.locator("#task")).to_have_text("Draw a regular polygon with 4 sides")
    assert not page.evaluate(INK)
    press(page, "Corners")
    for corner in corners_on(page, 5):
        page.mouse.click(corner.real, corner.imag)
    confirm(page, "Scored 65: 5 sides, asked for 4")
    expect(page.locator("#scores")).to_contain_text("Your ZSI is 82.5")
    archive = downloaded(page, "Download the drawings")
    assert "82.5" in cli("score", archive, "--workers", 1)
    shutil.unpack_archive(archive)
    rows = rows_of(f"{page.locator('#participant').inner_text()}/metadata.csv")
    assert [(row["order"], row["tool"]) for row in rows] == [("1", "freehand"), ("2", "corners")]
    press(page, "New participant")
    press(page, "Start")
    expect(page.locator("#scores")).to_have_text("0 drawings saved")


def test_nothing_confirmed_is_lost(visit, url, drawings):
    page = begin(visit, url)
    draw(page, 3)
    page.context.set_offline(True)
    confirm(page, "Not saved: the server cannot be reached. Your drawing is kept")
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("#task")).to_have_text("Draw a regular polygon with 3 sides")

    # The server stores the drawing, and its answer is lost.
    page.route("**/tasks/*", lambda route: (route.fetch(), route.abort()), times=1)
    confirm(page, "Not saved")
    confirm(page, "Scored 100")

    # A stroke is begun while a drawing is on its way.
    held = []
    page.route("**/tasks/*", lambda route: held.append(route), times=1)
    draw(page, 3)
    confirm(page, "Saving")
    draw(page, 4)
    wait_for(lambda: page.wait_for_timeout(10) or held)
    held[0].continue_()
    expect(page.locator("#verdict")).to_contain_text("regular, asked for irregular")

    # The page is reloaded before a drawing reaches the server, and the server has lost its disk.
    page.route("**/tasks/*", lambda route: held.append(route), times=1)
    confirm(page, "Saving")
    wait_for(lambda: page.wait_for_timeout(10) or len(held) == 2)
    (path := drawings / f"{page.locator('#participant').inner_text()}.zip").unlink()
    page.reload()
    expect(page.locator("#scores")).to_have_text("Your ZSI is 83.3, over 3 of 56 drawings")
    assert [Path(name).stem for name in zipfile.ZipFile(path).namelist()[:3]] == [
        "regular-3",
        "irregular-3",
        "regular-4",
    ]


def test_thirty_corners_on_a_phone_with_feedback_withheld(visit, url):
    page = begin(visit, url, PHONE, withheld=True)
    press(page, "Corners")
    for corner in corners_on(page, 30):
        page.touchscreen.tap(corner.real, corner.imag)
    confirm(page, "The scores come at the end")
    for part in ("#task", "#pad", "#confirm", "#verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate(FITS) and "Scored" not in page.content()
    press(page, "End the test")
    expect(page.locator("#verdicts")).to_contain_text("Read: black regular polygon with 30 sides")


def test_the_gradio_endpoints_of_the_first_release(url, outputs):
    from gradio_client import Client, handle_file

    client = Client(url, verbose=False, analytics_enabled=False, download_files=".")
    frame, button = client.predict(uploads=[handle_file(outputs)], prompts=handle_file("p.csv"), api_name="/show")
    assert (
        "4 lines, asked for 5" in frame and json.loads(zipfile.ZipFile(button["value"]).read("summary.json"))["n"] == 3
    )
    polygon(3).save("drawn.png")
    drawn = "data:image/png;base64," + base64.b64encode(Path("drawn.png").read_bytes()).decode()
    verdict, table, button, _ = client.predict(url=drawn, api_name="/confirmed")
    assert verdict == "Scored 100: exactly right." and "| 3 | 100 |  |" in table
    assert infinite_world.report(button["value"], workers=1).zsi == 100
    assert client.predict(api_name="/skipped") == "## Draw a regular polygon with 4 sides"
    assert client.predict(api_name="/shuffled").startswith("## Draw")
    client.close()
