import io

import evaluate
import numpy as np
import pytest
from helpers import lines, polygon, svg_of
from PIL import Image

import infinite_world


@pytest.fixture
def zsi():
    return evaluate.load(infinite_world.metric_path())


@pytest.mark.extra
def test_every_form_of_image(zsi, torch):
    image = polygon(5, "green")
    image.save("a.png")
    image.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    pixels = np.array(image)
    tensor = torch.from_numpy(pixels).permute(2, 0, 1)
    forms = [image, "a.png", jpeg.getvalue(), pixels, pixels.astype(np.int64), pixels / 255, tensor, tensor / 127.5 - 1]
    summary = zsi.compute(predictions=forms, references=["a green regular pentagon"] * len(forms))
    assert summary == infinite_world.score(forms, ["a green regular pentagon"] * len(forms)).summary()
    assert summary["zsi"] == 100


def test_add_and_add_batch_gather_until_compute(zsi):
    zsi.add(prediction=lines(4), reference="five red lines")
    zsi.add_batch(predictions=np.stack([lines(5)] * 2) / 255, references=[{"figure": "lines", "count": 5}] * 2)
    assert zsi.compute()["zsi"] == pytest.approx(265 / 3)
    assert zsi.compute(predictions=[lines(5)], references=["5 lines"])["n"] == 1


def test_an_edited_image_is_scored_as_edited(zsi):
    lines(3).save("a.png")
    image = Image.open("a.png")
    image.paste(lines(6))
    assert zsi.compute(predictions=[image], references=["six lines"])["zsi"] == 100


def test_options_reach_the_version():
    zsi = evaluate.load(infinite_world.metric_path(), tolerances={"side": 0.05})
    assert zsi.compute(predictions=[lines(3)], references=["3 lines"])["version"].endswith("+side=0.05")


def test_a_reply_that_gives_no_picture_scores_nothing(zsi):
    right = svg_of("parallel_lines", 3, "red")
    replies = [right, "I saved it as figure.svg", "N/A", right[:-9], f"<think>{right}"]
    with pytest.warns(UserWarning, match="4 of 5 replies give no picture, and score 0: the reply holds no SVG"):
        summary = zsi.compute(predictions=replies, references=["3 lines"] * 5)
    assert (summary["zsi"], summary["n"], summary["unreadable"]) == (20, 5, 4)


def test_svg_that_we_cannot_draw_is_counted_apart(zsi):
    scripted = svg_of("parallel_lines", 3, "red").replace("</svg>", "<script>draw()</script></svg>")
    with pytest.warns(UserWarning) as warned:
        summary = zsi.compute(predictions=["N/A", scripted, scripted], references=["3 lines"] * 3)
    assert (summary["unreadable"], summary["unsupported"]) == (1, 2)
    assert any("not by its own fault" in str(each.message) and "a script" in str(each.message) for each in warned)


def test_an_empty_batch_adds_nothing(zsi):
    assert zsi.compute(predictions=[], references=[]) == {"zsi": None, "exact": None, "n": 0}
    zsi.add_batch(predictions=[], references=[])
    zsi.add(prediction=lines(3), reference="3 lines")
    assert zsi.compute(predictions=[], references=[])["zsi"] == 100


def test_missing_and_unequal_input(zsi):
    for arguments, cause in [
        ({}, "nothing to score"),
        ({"predictions": ["absent.png"], "references": ["3 lines"]}, "No such file"),
        ({"predictions": [lines(3)], "references": ["3 lines"] * 2}, "unequal lengths"),
    ]:
        with pytest.raises(ValueError, match=cause):
            zsi.compute(**arguments)
