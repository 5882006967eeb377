"""The app, the review command and the report, as a person uses them in Chromium."""

import csv
import json
import re
import shutil
import socket
import subprocess
import tarfile
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
import uvicorn
from helpers import COMMAND, circle, environment, lines, polygon, svg_of, wait_for

import infinite_world
from infinite_world_cli.app.server import main_app, review_app
from infinite_world_harness.people.studies import Study

expect = pytest.importorskip("playwright.sync_api", reason="Playwright comes with the `dev` extra").expect
expect.set_options(timeout=120_000)
pytestmark = pytest.mark.extra

DESKTOP = {"viewport": {"width": 1200, "height": 800}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 390, "height": 664}, "color_scheme": "dark", "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 340}}
INK = "pad.getContext('2d').getImageData(0, 0, 1024, 1024).data.some(Boolean)"
FITS = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"


class Server:
    """One server answers every test. Giving it another `app` is a restart at the same address."""

    async def __call__(self, scope, receive, send):
        await self.app(scope, receive, send)

    def restart(self, folder="drawings", **terms):
        self.app = main_app(Study(Path(folder).resolve(), **terms))


@pytest.fixture(scope="module")
def listening():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        shared = Server()
        shared.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        running = uvicorn.Server(uvicorn.Config(shared, log_level="warning", lifespan="off", ws="none"))
        (thread := threading.Thread(target=running.run, args=[[listener]], daemon=True)).start()
        yield shared
        running.should_exit = True
        thread.join()


@pytest.fixture
def server(listening):
    listening.restart()
    return listening


@pytest.fixture
def visit(browser, server):
    """Open an address in a new browser profile, or in a new tab `beside` a page. A script's error fails the test."""
    contexts, faults = [], []

    def open_page(address="", device=DESKTOP, beside=None):
        contexts.append(beside.context if beside else browser.new_context(**device, locale="en-GB"))
        page, address = contexts[-1].new_page(), address if "://" in address else server.url + address
        own = (address.partition("#")[0], "blob:", "data:")
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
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


def in_view(page, *parts):
    for part in parts:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(FITS)


def drop(page, target, *paths):
    script = """(target, files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
    }"""
    page.locator(target).evaluate(script, [(Path(path).name, list(Path(path).read_bytes())) for path in paths])


def paste(page, target, text):
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator(target).click()
    page.keyboard.press("ControlOrMeta+v")


def hold_next(page, pattern):
    """Hold back the next such request. The function that is returned waits for it, and gives its route."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    return lambda: wait_for(lambda: page.evaluate("0") or held) or held[0]


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def outputs():
    """A zip in which `a` scores 65, `b` 100, and the three circles are exceptions."""
    Path("images").mkdir()
    lines(4).save("images/a.png"), lines(5).save("images/b.png")
    for name in "cde":
        circle().save(f"images/{name}.png")
    rows = [f"{name},five parallel lines" for name in "ab"] + [f"{name},a red regular 12-gon" for name in "cde"]
    Path("p.csv").write_text("\n".join(["id,caption", *rows]))
    return shutil.make_archive("images", "zip", "images")


def test_trying_one_picture(visit):
    page = visit(device=PHONE)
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
    drop(page, "header", "lone.png")
    expect(page.locator("#reading")).to_contain_text("Read in lone.pngred regular polygon with 6 sides")
    page.get_by_label("Caption to score").fill("a lovely day")
    expect(page.locator("#caption-message")).to_contain_text("No score")
    page.get_by_label("Caption to score").fill("a blue hexagon")
    expect(page.locator("#grade")).to_contain_text("50of 100: red, asked for blue")
    expect(page.locator(".error:visible")).to_have_count(0)
    paste(page, "#reply", svg_of("regular_polygon", 6, "blue"))
    expect(page.locator("#grade")).to_contain_text("exactly right")
    paste(page, "#reply", "I cannot draw <b>that</b>.")
    expect(page.locator("#picture-message")).to_contain_text(re.compile("Cannot read the pasted text: .*SVG"))
    expect(page.locator("#reply")).to_have_value("I cannot draw <b>that</b>.")
    expect(page.locator("#picture-read")).to_be_hidden()
    in_view(page, "#picture-message")


def test_browsing_the_worlds(visit):
    page = visit("#worlds", PHONE)
    expect(page.locator("#classes .chips .held")).to_have_text(["◆5", "◆8", "◆4", "◆7", "◆6", "◆9"])
    expect(page.locator("#purpose")).to_contain_text("count")
    page.locator("[name=split]").select_option("zero_shot")
    page.get_by_label("Seed", exact=True).fill("-7")
    page.keyboard.press("Enter")
    expect(page.locator("#worlds-message")).to_contain_text("the seed must be a whole number")
    page.get_by_label("Seed", exact=True).fill("7")
    page.get_by_label("From row").fill("40")
    page.keyboard.press("Enter")
    caption = infinite_world.sample("3-9", "zero_shot", 40, 7)["caption"]
    expect(page.locator("#rows figure").first).to_contain_text(f"{caption}zero_shot-000040")
    expect(page.locator("#rows figure").first).to_be_in_viewport()
    expect(page.locator(".error:visible")).to_have_count(0)
    assert page.url.endswith("#worlds?config=3-9&split=zero_shot&seed=7&row=40")

    page.route("**/rows?*", lambda route: route.abort(), times=1)
    press(page, "More rows")
    expect(page.locator("#rows-message")).to_contain_text("the server cannot be reached")
    in_view(page, "#rows-message")
    press(page, "More rows")
    expect(page.locator("#rows figure")).to_have_count(24)
    page.locator("[name=splits]").select_option("shown")
    rows = map(json.loads, Path(downloaded(page, "Download the prompts")).read_text().splitlines())
    assert list(rows) == list(infinite_world.prompts(seed=7))
    page.go_back()
    expect(page.get_by_label("From row")).to_have_value("0")


def test_a_link_leads_to_an_enlarged_row(visit):
    page = visit("#worlds?config=3-30&split=zero_shot&row=5&enlarged=6")
    expect(page.locator("#enlarged h2")).to_have_text("3-30, zero_shot-000006")
    assert page.locator("#enlarged img").bounding_box()["width"] >= 512
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Enlarge zero_shot-000005").click()
    expect(page.locator("#enlarged h2")).to_have_text("3-30, zero_shot-000005")
    page.go_back()
    expect(page.locator("#enlarged")).to_be_hidden()


def scored(visit, outputs, device=DESKTOP):
    page = visit("#score", device)
    drop(page, "#score-screen h1:visible", outputs, "p.csv")
    expect(page.locator("#prompts .chosen")).to_contain_text("p.csv")
    press(page, "Score")
    expect(page.locator("#result-title")).to_have_text("Result for images.zip, with p.csv")
    return page


def judge(page, keys):
    """Type a verdict, once the image can take one."""
    expect(page.locator("#review .primary")).to_be_enabled()
    page.locator("#review img").evaluate("image => image.decode()")
    page.keyboard.type(keys)


def test_a_result_and_its_review_outlast_the_tab(visit, outputs, cli):
    page = scored(visit, outputs)
    report = page.frame_locator("iframe[title=Report]")
    expect(report.get_by_text("4 lines, asked for 5")).to_be_visible()
    assert report.locator("html").evaluate("root => root.scrollHeight <= innerHeight")
    press(page, "Review 3 images")
    expect(page.locator("#review")).to_be_focused()
    judge(page, "r12r\n")
    expect(page.locator(".standing")).to_contain_text("First ZSI 33.0 · after review 53.0")
    assert "12-gon" not in page.locator("#review").inner_html()

    again = visit("#score", beside=page)
    page.close()
    expect(again.locator("#reviewed")).to_have_text("With 1 verdict, ZSI is 53.0.")
    press(again, "Score")
    expect(again.locator("#outputs .message")).to_contain_text("Nothing to score")
    expect(again.frame_locator("iframe[title=Report]").locator("body")).to_contain_text("53.0")
    shutil.unpack_archive(downloaded(again, "Download the report"), "sent")
    assert json.loads(Path("sent/summary.json").read_text())["reviewed"]["zsi"] == 53
    assert "53.0" in cli("score", outputs, "--prompts", "p.csv", "--review", "sent/review.csv", "--workers", 1)

    drop(again, "#outputs", "images/a.png")
    expect(again.locator("#result")).to_be_hidden()
    again.locator("#earlier a").click()
    press(again, "Delete")
    expect(again.locator("#earlier, #result").locator("visible=true")).to_have_count(0)


def test_a_withdrawn_verdict_stays_withdrawn(visit, server, outputs):
    page = scored(visit, outputs)
    press(page, "Review 3 images")
    for judged in ("1 verdict", "2 verdicts"):
        press(page, "no figure")
        expect(page.locator(".standing")).to_contain_text(judged)
    second = visit(page.url, beside=page)
    expect(second.locator(".standing")).to_contain_text("2 verdicts")
    press(page, "Back"), press(page, "Withdraw")
    expect(page.locator(".standing")).to_contain_text("1 verdict")
    second.reload()
    expect(second.locator(".standing")).to_contain_text("1 verdict")

    server.restart()
    second.reload()
    expect(second.locator("#score-message")).to_contain_text("score the files again")
    drop(second, "main", outputs, "p.csv")
    expect(second.locator("#prompts .chosen")).to_contain_text("p.csv")
    press(second, "Score")
    expect(second.locator("#reviewed")).to_contain_text("With 1 verdict")


def test_a_refused_upload_says_why_until_it_is_mended(visit, outputs):
    page = visit("#score", PHONE)
    expect(page.locator("#limits")).to_contain_text("200 MB")
    with open("large.zip", "wb") as large:
        large.truncate(201 * 2**20)
    page.locator("#outputs input").set_input_files("large.zip")
    press(page, "Score")
    expect(page.locator("#outputs .message")).to_contain_text("large.zip has 201 MB, and the limit is 200 MB")
    in_view(page, "#outputs .message")
    with tarfile.open("images.tar.gz", "w:gz") as archive:
        archive.add("images")
    page.locator("#outputs input").set_input_files("images.tar.gz")
    page.locator("#prompts input").set_input_files("p.csv")
    expect(page.locator(".error:visible")).to_have_count(0)
    press(page, "Score")
    expect(page.locator("#score-message")).to_contain_text(re.compile("images.tar.gz .*zip"))
    in_view(page, "#score-message")
    page.locator("#outputs input").set_input_files(outputs)
    expect(page.locator(".error:visible")).to_have_count(0)


def test_only_an_image_that_was_shown_is_judged(visit, server, outputs):
    infinite_world.report(outputs, "p.csv", workers=1)
    server.app = review_app(session := infinite_world.ReviewSession(Path("report").resolve()))
    page = visit()
    judge(page, "")
    page.get_by_role("button", name="no figure").dblclick(delay=80)
    expect(page.locator(".standing")).to_contain_text("Image 2 of 3 · 1 verdict")
    judge(page, "")
    page.keyboard.down("n")
    expect(page.locator(".standing")).to_contain_text("Image 3 of 3 · 2 verdicts")
    judge(page, "")
    page.keyboard.down("n")  # the key is still held, so this is a repeat
    page.keyboard.up("n")
    page.route("**/picture?*", lambda route: route.abort())
    page.reload()
    expect(page.locator("#review .message")).to_contain_text("No image")
    page.keyboard.press("n")
    expect(page.locator("#review .message")).to_contain_text("Not saved: the image has not loaded")
    assert len(session.verdicts()) == 2


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_a_review_fits_a_phone(visit, outputs, device):
    page = scored(visit, outputs, device)
    press(page, "Review 3 images")
    for choice in ("irregular polygon", "6", "red", "Save"):
        in_view(page, "#review img", "#review .asked", "#review .actions")
        press(page, choice)
    expect(page.locator(".standing")).to_contain_text("1 verdict")


def test_the_review_command_saves_as_it_goes(visit, outputs):
    infinite_world.report(outputs, "p.csv", workers=1)
    line = [*COMMAND, "review", "report", "--port", "0"]
    with subprocess.Popen(line, env=environment(), stdout=subprocess.PIPE, text=True) as command:
        try:
            page = visit(next(found[0] for said in command.stdout if (found := re.search(r"http://\S+", said))))
            judge(page, "r12r\n")
            expect(page.locator(".standing")).to_contain_text("after review 53.0")
            assert [row["count"] for row in rows_of("report/review.csv") if row["figure"]] == ["12"]
        finally:
            command.terminate()
    assert json.loads(Path("report/summary.json").read_text())["reviewed"]["zsi"] == 53
    press(page, "no figure")
    expect(page.locator("#review .message")).to_contain_text("Not saved: the server cannot be reached")


def test_the_focus_is_never_trapped_in_a_result_or_its_review(visit, outputs):
    page = scored(visit, outputs)
    for view in ("Report", "Review 3 images"):
        press(page, view)
        expect(page.get_by_role("button", name=view, exact=True)).to_have_attribute("aria-pressed", "true")
        page.evaluate("document.body.append(window.last = document.createElement('input'))")
        assert any(page.keyboard.press("Tab") or page.evaluate("document.activeElement === last") for _ in range(80))
    page.get_by_role("spinbutton", name="Count").fill("12")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".standing")).to_contain_text("Image 2 of 3")
    expect(page.get_by_role("spinbutton", name="Count")).to_be_empty()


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


def lines_up_to(most):
    return lambda prompt: svg_of("parallel_lines", min(most, int(re.search(r"\d+", prompt)[0])), "black")


def test_from_a_leaderboard_to_a_drawing_and_its_problem(visit, server):
    for folder, name, most in (("weak", "weak", 4), ("strong", "<b>strong", 6)):
        infinite_world.bench(lines_up_to(most), "svg", folder, "lines", name=name, workers=1, progress=False)
    server.app = main_app(Study(Path("drawings").resolve()), [Path("weak").resolve()])
    page = visit("#bench")
    expect(page.locator("#boards tr")).to_have_count(2)
    drop(page, "header", "weak/run.json")
    expect(page.locator("#bench-message")).to_contain_text("there is no bench.json here")
    page.locator("#bench-files [webkitdirectory]").set_input_files("strong")
    expect(page.locator("#boards tr > th:first-child")).to_have_text(["Model", "<b>strong", "weak"])
    expect(page.locator(".error:visible")).to_have_count(0)
    page.get_by_role("link", name="lines, 5 to 6: 10 of 10 passed").click()
    expect(page.locator("#attempts .good")).to_have_count(10)
    page.get_by_role("link", name="weak, svg").click()
    expect(page.locator("#attempts figcaption").first).to_have_text("n = 5: wrong4 lines, asked for 5")
    page.get_by_role("link", name="Enlarge attempt 1", exact=True).click()
    page.reload()
    expect(page.locator("#enlarged")).to_contain_text("exactly 5 straight parallel lines")
    assert page.locator("#enlarged img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 1024
    prompt = page.locator("#enlarged .about > .note").text_content()
    page.get_by_role("link", name="Try this problem").click()
    expect(page.locator("#prompt")).to_have_text(prompt)


def test_trying_a_problem_of_the_benchmark(visit):
    page = visit(device=PHONE)
    page.get_by_role("link", name="On a benchmark problem").click()
    expect(page.locator("#prompt")).to_contain_text("exactly 3 straight parallel lines")
    paste(page, "#reply", f"Here you are: {svg_of('parallel_lines', 4, 'black')}")
    expect(page.locator("#grade")).to_contain_text("Failed4 lines, asked for 3")
    page.locator("[name=track]").select_option("angles")
    expect(page.locator("#prompt")).to_contain_text("interior angles")
    press(page, "Show a solution")
    expect(page.locator("#grade")).to_contain_text("Passed")
    page.locator("[name=task]").select_option("questions")
    expect(page.locator("#problem-picture")).to_be_visible()
    paste(page, "#reply", "There are 3 lines.")
    expect(page.locator("#grade")).to_contain_text("Passed")
    assert page.evaluate(FITS)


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


def click_corners(page, count):
    for corner in corners_on(page, count)[:-1]:
        page.mouse.click(corner.real, corner.imag)


def begin(page):
    press(page, "Start")
    asks_for(page, "a regular polygon with 3 sides")
    return page


def asks_for(page, task):
    expect(page.locator("#task")).to_have_text(f"Draw {task}")


def confirm(page, outcome):
    press(page, "Confirm")
    expect(page.locator("#verdict")).to_contain_text(outcome)


def saved_rows(folder="drawings"):
    """Return the metadata of every drawing in a study."""
    tables = [zipfile.Path(path, f"{path.stem}/metadata.csv").read_text() for path in Path(folder).glob("*.zip")]
    return [row for table in tables for row in csv.DictReader(table.splitlines())]


def test_the_drawing_test(visit, cli):
    page = begin(visit("#draw"))
    confirm(page, "draw on the canvas first")
    draw(page, 3), draw(page, 5)
    expect(page.locator("#verdict")).to_be_hidden()
    press(page, "Undo")
    confirm(page, "Read: black regular polygon with 3 sides")
    draw(page, 8)
    press(page, "Skip")
    asks_for(page, "a regular polygon with 4 sides")
    assert not page.evaluate(INK)
    press(page, "Corners")
    click_corners(page, 5)
    box = page.locator("#pad").bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    page.reload()
    press(page, "Undo")
    confirm(page, "Scored 65: 5 sides, asked for 4")
    expect(page.locator("#scores")).to_contain_text("Your ZSI is 82.5")
    assert "82.5" in cli("score", downloaded(page, "Download the drawings"), "--workers", 1)
    assert [(row["order"], row["tool"]) for row in saved_rows()] == [("1", "freehand"), ("2", "corners")]
    press(page, "New participant")
    expect(begin(page).locator("#scores")).to_have_text("0 drawings saved")


def test_drawing_by_keyboard(visit):
    page = begin(visit("#draw"))
    page.locator("#pad").focus()
    for key in ["Space", *["ArrowRight"] * 9, "Space", *["ArrowUp"] * 4, "Space", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_contain_text("Read: black irregular polygon with 3 sides")
    expect(page.locator("#confirm")).to_be_focused()


def test_a_double_click_or_a_held_key_acts_on_one_task(visit):
    page = begin(visit("#draw"))
    page.locator("#skip").dblclick(delay=80)
    asks_for(page, "an irregular polygon with 3 sides")
    draw(page, 3)
    page.locator("#confirm").dblclick(delay=80)
    expect(page.locator("#verdict")).to_contain_text("regular, asked for irregular")
    expect(page.locator("#skip")).to_be_enabled()
    page.locator("#skip").focus()
    page.keyboard.down("Enter")
    asks_for(page, "an irregular polygon with 4 sides")
    expect(page.locator("#skip")).to_be_enabled()
    page.keyboard.down("Enter")  # the key is still held, so this is a repeat
    page.keyboard.up("Enter")
    draw(page, 4)
    confirm(page, "Asked: an irregular polygon with 4 sides")


def test_nothing_confirmed_is_lost(visit, server):
    server.restart(space="user/zsi")
    page = begin(visit("#draw"))
    draw(page, 3)
    page.context.set_offline(True)
    confirm(page, "Not saved: the server cannot be reached. Your drawing is kept")
    page.context.set_offline(False)
    page.reload()
    asks_for(page, "an irregular polygon with 3 sides")

    # The server stores the drawing, and its answer is lost. Skip then leaves the next task alone.
    page.route("**/tasks/*", lambda route: (route.fetch(), route.abort()), times=1)
    draw(page, 3)
    confirm(page, "Not saved")
    press(page, "Skip")
    expect(page.locator("#verdict")).to_contain_text("regular, asked for irregular")
    asks_for(page, "a regular polygon with 4 sides")

    # A stroke is begun while a drawing is on its way.
    held = hold_next(page, "**/tasks/*")
    draw(page, 4)
    confirm(page, "Saving")
    draw(page, 5)
    held().continue_()
    expect(page.locator("#verdict")).to_contain_text("Scored 100")

    # The page is reloaded before a drawing reaches the server, and the Space has lost its disk.
    held = hold_next(page, "**/tasks/*")
    confirm(page, "Saving")
    held()
    shutil.rmtree("drawings")
    server.restart(space="user/zsi")
    page.reload()
    expect(page.locator("#verdicts")).to_contain_text("Asked: an irregular polygon with 4 sidesRead: black regular")
    assert [row["id"] for row in saved_rows()] == ["regular-3", "irregular-3", "regular-4", "irregular-4"]


def test_two_tabs_show_one_sitting(visit):
    page = begin(visit("#draw"))
    second = visit("#draw", beside=page)
    asks_for(second, "a regular polygon with 3 sides")
    draw(page, 3)
    wait_for(lambda: second.evaluate(INK))
    confirm(second, "Scored 100")
    asks_for(page, "an irregular polygon with 3 sides")
    assert not page.evaluate(INK)


def test_a_sitting_belongs_to_the_study_that_began_it(visit, server):
    page = begin(visit("#draw"))
    draw(page, 3)
    confirm(page, "Scored 100")
    server.restart("study", gives_feedback=False)
    draw(page, 3)
    press(page, "Confirm")  # in the tab that was left open
    expect(begin(page).locator("#scores")).to_have_text("0 drawings saved")
    assert saved_rows("study") == []
    server.restart()
    page.reload()
    expect(page.locator("#scores")).to_contain_text("over 2 of 56 drawings")
    assert [row["feedback"] for row in saved_rows()] == ["each", "each"]


@pytest.mark.parametrize(("folder", "saved"), [("drawings", 1), ("study", 0)])
def test_a_sitting_of_format_1_goes_on_only_in_its_own_study(visit, server, folder, saved):
    infinite_world.Sitting("drawings", "a" * 32)
    strokes = [["corners", [[0.5, 0.1], [0.85, 0.7], [0.15, 0.7]]]]
    drawing = {"strokes": strokes, "shown_at": "2026-01-02T10:00:00Z", "confirmed_at": "2026-01-02T10:00:05Z"}
    draft = {"task": "irregular-3", "shownAt": "2026-01-02T10:00:06Z", "strokes": strokes}
    record = {"format": 1, "secret": "a" * 32, "settings": {}, "confirmed": {"regular-3": drawing}, "draft": draft}
    server.restart(folder)
    page = visit()
    page.evaluate("record => localStorage.setItem('infinite-world-sitting', record)", json.dumps(record))
    page.get_by_role("link", name="Draw it yourself").click()
    expect(page.locator("#sitting" if saved else "#welcome")).to_be_visible()
    assert len(saved_rows(folder)) == saved == page.evaluate(INK)


def test_a_study_without_feedback_has_no_way_to_it(visit, server):
    page = begin(visit("#draw"))
    draw(page, 3)
    confirm(page, "Scored 100")
    server.restart(gives_feedback=False)
    draw(page, 3)
    confirm(page, "Saved.")
    assert "Scored" not in page.content()
    page = visit("#score", beside=page)
    asks_for(page, "a regular polygon with 4 sides")
    expect(page.locator("nav, #download-drawings").locator("visible=true")).to_have_count(0)
    press(page, "End the test")
    expect(page.locator("#download-drawings")).to_be_visible()
    assert "Scored" not in page.content() and [row["feedback"] for row in saved_rows()] == ["each", "end"]


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_thirty_corners_on_a_phone_with_feedback_withheld(visit, device):
    page = visit("#draw", device)
    page.get_by_label("Withhold feedback").check()
    press(begin(page), "Corners")
    for corner in corners_on(page, 30):
        page.touchscreen.tap(corner.real, corner.imag)
    confirm(page, "The scores come at the end")
    in_view(page, "#task", "#tools", "#undo", "#pad", "#confirm", "#verdict")
    assert "Scored" not in page.content()
    press(page, "End the test")
    expect(page.locator("#verdicts")).to_contain_text("Read: black regular polygon with 30 sides")
