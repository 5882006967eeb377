import json
import socket
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, environment, lines, wait_for

IS_BLANK = "() => !pad.getContext('2d').getImageData(0, 0, 512, 512).data.some(Boolean)"
expect = pytest.importorskip("playwright.sync_api", reason="Playwright comes with the `dev` extra").expect
expect.set_options(timeout=60_000)
pytestmark = pytest.mark.extra


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = environment(GRADIO_TEMP_DIR=str(tmp_path_factory.mktemp("gradio")))
    with subprocess.Popen([*COMMAND, "app", "--port", str(port)], env=env) as server:
        try:
            wait_for(lambda: is_listening(port))
            yield browser, f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


@pytest.fixture
def page(served):
    browser, url = served
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.route(lambda asked: not asked.startswith((url, "blob:", "data:")), lambda route: route.abort())
    page.goto(url)
    yield page
    page.close()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_text(button).click()
    download.value.save_as("download.zip")
    return "download.zip"


def test_scoring_uploads(page):
    page.get_by_role("button", name="Score", exact=True).click()
    expect(page.get_by_text("upload some images first")).to_be_visible()
    lines(4).save("a.png"), lines(5).save("b.png")
    Path("p.csv").write_text("id,caption\na,five lines\nb,five lines\n")
    page.locator("#images input[type=file]").set_input_files(["a.png", "b.png"])
    expect(page.locator("#images .filename")).to_have_count(2)
    page.locator("#prompts input[type=file]").set_input_files("p.csv")
    expect(page.locator("#prompts .filename")).to_have_count(1)
    page.get_by_role("button", name="Score", exact=True).click()
    expect(page.frame_locator("iframe[title=Report]").get_by_text("4 lines, asked for 5")).to_be_visible()
    assert json.loads(zipfile.ZipFile(downloaded(page, "Download the report")).read("summary.json"))["zsi"] == 82.5


def draw(page, count):
    box = page.locator("#pad").bounding_box()
    centre = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    start, *corners = centre + 150 * np.exp(2j * np.pi * np.arange(count + 1) / count)
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    for corner in corners:
        page.mouse.move(corner.real, corner.imag, steps=3)
    page.mouse.up()


def test_the_drawing_test(page, cli):
    page.get_by_role("tab", name="Draw it yourself").click()
    expect(page.locator("#task")).to_contain_text("a regular polygon with 3 sides")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#verdict")).to_contain_text("Draw on the canvas first")
    draw(page, 5)
    page.get_by_role("button", name="Try again").click()
    page.wait_for_function(IS_BLANK)
    draw(page, 3)
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#verdict")).to_contain_text("Scored 100")
    expect(page.locator("#task")).to_contain_text("an irregular polygon with 3 sides")
    page.wait_for_function(IS_BLANK)
    draw(page, 8)
    page.get_by_role("button", name="Skip").click()
    expect(page.locator("#task")).to_contain_text("a regular polygon with 4 sides")
    page.wait_for_function(IS_BLANK)
    draw(page, 5)
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#scores")).to_contain_text("Your ZSI is 82.5")
    assert "82.5" in cli("score", downloaded(page, "Download the drawings"))
