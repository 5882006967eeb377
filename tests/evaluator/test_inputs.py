import base64
import io
import json
import struct
import sys

import numpy as np
import pytest
from helpers import OUTSIDE, needs_outside, polygon, run, seen
from PIL import Image, ImageDraw

from infinite_world import InfiniteWorldError, read, score
from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.inputs.files import from_file
from infinite_world_evaluator.inputs.transparency import flatten

PENTAGON = ("regular_polygon", 5, "red", None)
SQUARE = '<svg viewBox="0 0 64 64"><path d="M12 12H52V52H12Z" fill="none" stroke="{}" stroke-width="2"/>{}</svg>'


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [*((kind, "RGB") for kind in ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")), ("PNG", "P"), ("JPEG", "CMYK")],
)
def test_formats(kind, mode):
    assert seen(read(saved(polygon(5, ground="white").convert(mode), kind))) == PENTAGON


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    grey = np.array(polygon(5, "#222", "#ddd").convert("L"))
    assert (load_image(saved(Image.fromarray(grey.astype(np.uint16) * 257), "PNG"))[..., 0] == grey).all()


@pytest.mark.parametrize("color", ["black", "white", "yellow"])
@pytest.mark.parametrize("hidden", [(0, 0, 0, 0), (255, 255, 255, 0)])
def test_strokes_on_a_transparent_ground_stay_visible(color, hidden):
    image = Image.new("RGBA", (96, 96), hidden)
    ImageDraw.Draw(image).rectangle((20, 20, 76, 76), outline=color, width=2)
    assert seen(read(image)) == seen(read(SQUARE.format(color, ""))) == ("regular_polygon", 4, color, None)


def exif(*tags):
    entries = b"".join(struct.pack("<HHI4s", *tag) for tag in tags)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize(
    ("data", "turns"),
    [
        (b"Exif\0\0nonsense", 0),
        (exif((274, 3, 1, b"\6"))[:-9], 0),
        (exif((274, 2, 2, b"6")), 0),  # an orientation in text
        (exif((274, 3, 1, b"\6"), (282, 2, 3, b"72")), -1),  # a sound orientation, and a resolution in text
    ],
    ids=range(4),
)
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_exif_data_costs_no_pixels(kind, data, turns):
    assert (
        load_image(saved(polygon(5), kind, exif=data)) == np.rot90(load_image(saved(polygon(5), kind)), turns)
    ).all()


def test_svg_as_a_file_and_as_a_chat_answer(tmp_path):
    (tmp_path / "a.SVG").write_text(SQUARE.format("blue", ""), encoding="utf-16")
    assert read("a.SVG") == read(f"Here it is:\n```svg\n{SQUARE.format('blue', '')}\n```\nEnjoy!")


def test_svg_loads_no_other_file(tmp_path):
    polygon(5).save(tmp_path / "a.png")
    embedded = "data:image/png;base64," + base64.b64encode((tmp_path / "a.png").read_bytes()).decode()
    page = '<svg viewBox="0 0 9 9"><image width="9" height="9" href="{}"/></svg>'
    assert read(page.format(embedded)).count == 5
    for link in (tmp_path / "a.png", "a.png", (tmp_path / "a.png").as_uri()):
        assert read(page.format(link)).exception == "blank"
    inner = base64.b64encode(page.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"').format("a.png").encode())
    assert read(page.format(f"data:image/svg+xml;base64,{inner.decode()}")).exception == "blank"


@pytest.mark.extra
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 1), (0, 255), (-0.04, 1.05), (-1.1, 1.1)])
def test_float_ranges(torch, dtype, low, high):
    tensor = (
        (torch.from_numpy(np.array(polygon(5))) / 255 * (high - low) + low).to(getattr(torch, dtype)).requires_grad_()
    )
    for form in (tensor, tensor.permute(2, 0, 1), tensor.permute(2, 0, 1)[None]):
        assert seen(read(form)) == PENTAGON


@pytest.mark.parametrize("outlier", [-0.55, -3, 40])
@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 1)])
def test_a_few_outliers_do_not_change_a_float_range(low, high, outlier):
    pixels = np.array(polygon(5))
    floats = pixels / 255 * (high - low) + low
    floats[0, :3] = outlier
    assert (load_image(floats)[1:] == pixels[1:]).all()


def prophoto():
    """An ICC profile with ProPhoto's primaries and its gamma of 1.8."""

    def xyz(*values):
        return b"XYZ " + bytes(4) + struct.pack(">3i", *(round(65536 * each) for each in values))

    tags = {b"rXYZ": xyz(0.7977, 0.288, 0), b"gXYZ": xyz(0.1352, 0.7119, 0), b"bXYZ": xyz(0.0313, 0.0001, 0.8249)}
    tags |= {b"wtpt": (white := xyz(0.9642, 1, 0.8249))}
    tags |= dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], (b"curv" + struct.pack(">IIH", 0, 1, 461)).ljust(20, b"\0"))
    start = 132 + 12 * len(tags)
    table = b"".join(name + struct.pack(">II", start + 20 * place, 20) for place, name in enumerate(tags))
    head = (struct.pack(">III", start + 20 * len(tags), 0, 2 << 24) + b"mntrRGB XYZ ").ljust(36, b"\0") + b"acsp"
    head = (head.ljust(68, b"\0") + white[8:]).ljust(128, b"\0")
    return head + struct.pack(">I", len(tags)) + table + b"".join(tags.values())


@pytest.mark.parametrize(
    ("kind", "mode"), [("PNG", "RGB"), ("PNG", "RGBA"), ("PNG", "P"), ("JPEG", "RGB"), ("TIFF", "RGB")]
)
def test_a_colour_profile_is_applied(kind, mode):
    red = Image.new("RGB", (16, 16), (179, 70, 26))  # sRGB's red, in ProPhoto
    image = red.quantize() if mode == "P" else red.convert(mode)
    assert load_image(saved(image, kind, icc_profile=prophoto()))[8, 8].tolist() == pytest.approx([255, 0, 0], abs=8)
    assert load_image(saved(image, kind, icc_profile=b"damaged"))[8, 8].tolist() == pytest.approx([179, 70, 26], abs=2)


def test_a_stated_range_wins():
    pale = np.array(polygon(5, "#ff8c8c", "#8c8c8c")) / 127.5 - 1
    assert (load_image(pale, (-1, 1))[0, 0] == 140).all() and (load_image(pale)[0, 0] == 25).all()


def test_grey_arrays_and_batches():
    grey = np.array(polygon(5, "white").convert("L"))
    for form in (grey, grey[None], grey[..., None], grey > 100):
        assert seen(read(form)) == ("regular_polygon", 5, "white", None)
    assert score(np.stack([grey] * 5), ["a pentagon"] * 5).zsi == 100
    with pytest.raises(InfiniteWorldError, match="one image or 3 grey ones"):
        score(np.stack([grey] * 3), ["a pentagon"] * 3)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.zeros((3, 64, 3)), "ambiguous"),
        (np.zeros((2, 3, 64, 64)), "batch of 2"),
        (np.zeros((7, 64, 64)), "not an image"),
        (np.zeros((0, 64)), "no pixels"),
        (np.full((64, 64), 300), "value_range"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000)), "limit of 134,217,728"),
        (None, "NoneType"),
        ("absent.png", "absent.png: No such file"),
        (b"", "not an image"),
        (saved(polygon(5), "PNG")[:200], "cannot be decoded"),
        ("<svg><path</svg>", "well-formed"),
    ],
    ids=range(11),
)
def test_refusals_name_the_cause(image, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        read(image)


@pytest.mark.parametrize("side", [12_000, 20_000])
@pytest.mark.filterwarnings("ignore:Image size")
def test_a_huge_file_is_refused_from_its_header(side):
    with pytest.raises(InfiniteWorldError, match="limit of 134,217,728"):
        read(f"P5 {side} {side} 255 ".encode())


@pytest.mark.extra
def test_reading_and_scoring_need_no_torch():
    code = "import infinite_world as w; r = w.sample(); print(w.score([r['image']], [r]).zsi)"
    assert run(sys.executable, "-c", f"import sys; sys.modules['torch'] = None; {code}").strip() == "100.0"


@needs_outside
def test_pngsuite():
    paths = sorted((OUTSIDE / "pngsuite").rglob("*.png"))
    assert len(paths) > 10
    for path in paths:
        (truth,) = [*(OUTSIDE / "pngsuite").rglob(f"{path.stem}_to8.json")] or (OUTSIDE / "pngsuite").rglob(
            f"{path.stem}.json"
        )
        with open(path, "rb") as file:
            pixels = from_file(file, None)
        values = np.array(json.loads(truth.read_text())).reshape(*pixels.shape[:2], 4)
        expected = (values / 257 if values.max() > 255 else values).round().astype(np.uint8)
        assert np.abs(flatten(pixels).astype(int) - flatten(expected)).max() <= 1, path.name


@needs_outside
def test_exif_orientation():
    upright, *turned = (load_image(OUTSIDE / "exif" / f"Portrait_{number}.jpg") for number in range(1, 9))
    for pixels in turned:
        assert pixels.shape == upright.shape and np.abs(pixels.astype(int) - upright).mean() < 6
