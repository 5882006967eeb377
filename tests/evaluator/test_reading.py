"""A slice of the exam, and the properties that every verdict must have."""

import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from helpers import OUTSIDE, environment, needs_outside, polygon, run, seen

from benchmarks.agreement import SETS, samples
from benchmarks.exam.conditions import GROUPS, make_case
from benchmarks.exam.marking import is_right
from benchmarks.exam.outside import outside_cases
from benchmarks.exam.scenes import FIGURES, make_style
from infinite_world import read
from infinite_world_evaluator.inputs import load_image

SEED = 7
# For each group of the exam: the cases of each condition, and how many of them all may be wrong. The whole exam is
# `python -m benchmarks.exam`; the tests of the fits have slices of the other groups.
SLICES = {
    "clean": (4, 0),
    "degraded": (10, 1),
    "many": (1, 0),
    "harder": (3, 2),
    "impostor": (4, 0),
    "near miss": (8, 0),
    "decorated": (1, 0),
    "look-alike": (1, 0),
    "presented": (2, 0),
    "gaming": (1, 0),
    "materials": (1, 1),
}


def cases_of(group, each):
    return [make_case(group, name, SEED, index) for name in GROUPS[group] for index in range(each)]


@pytest.fixture(scope="module")
def images():
    cases = cases_of("clean", 1) + cases_of("degraded", 3) + cases_of("impostor", 1) + cases_of("harder", 1)
    return [image for case in cases if len(image := load_image(case.image)) <= 200]


@pytest.mark.parametrize("group", SLICES)
def test_the_exam(group):
    each, most_wrong = SLICES[group]
    cases = cases_of(group, each)
    readings = [read(case.image) for case in cases]
    assert sum(not is_right(group, *pair) for pair in zip(cases, readings, strict=True)) <= most_wrong
    if group == "impostor":
        assert np.mean([it.exception in case.exceptions for case, it in zip(cases, readings, strict=True)]) >= 0.95


def test_a_short_diagonal_of_a_small_polygon_is_seen():
    assert {read(make_case("impostor", "diagonal", 11, index).image).exception for index in (29, 177, *range(15))} == {
        "tangled"
    }


@needs_outside
@pytest.mark.parametrize(("name", "mark"), [("blindtest", 1), ("quickdraw", 0.85), ("hds", 0.85), ("lucide", 0.9)])
def test_other_peoples_images(name, mark):
    cases = list(outside_cases(OUTSIDE, name, "tuning"))[:: {"blindtest": 9, "quickdraw": 3}.get(name, 1)]
    assert np.mean([is_right("outside", case, read(case.image)) for case in cases]) >= mark


def test_samples_of_the_gans():
    tuning, held_back = map(list, map(samples, SETS))
    assert sum(it.agrees for it in tuning if it.shows == "clear") >= 42
    assert sum(it.agrees for it in held_back if it.shows == "clear") >= 22
    assert sum(it.is_silently_miscounted for it in tuning + held_back if it.shows == "clear") <= 2
    assert not any(it.has_full_marks for it in tuning + held_back if it.shows == "none")


def test_mirrors_and_quarter_turns_change_no_verdict(images):
    for image in images:
        turned = [np.rot90(form, turns) for form in (image, image[:, ::-1]) for turns in range(4)]
        assert len({seen(read(each)) for each in turned}) == 1


def test_padding_changes_no_verdict():
    rng = np.random.default_rng(SEED)
    for case in cases_of("clean", 2) + cases_of("near miss", 3):
        image = load_image(case.image)
        ground = np.median(image[0], axis=0).tolist()
        padded = cv2.copyMakeBorder(image, *rng.integers(0, 90, 4).tolist(), cv2.BORDER_CONSTANT, value=ground)
        assert seen(read(padded)) == seen(read(image))


def test_half_a_pixel_changes_no_verdict():
    shift = np.array([[1, 0, 0.5], [0, 1, 0.5]])
    for index in range(45):
        style = make_style(np.random.default_rng([SEED, index]), smooth=True)
        style.add_figure(FIGURES[index % 3], 3 + index % 7)
        image = np.array(style.paint())
        for stroke in style.scene.strokes:
            stroke.points = stroke.points + 0.5 + 0.5j
        resampled = cv2.warpAffine(image, shift, image.shape[:2], borderMode=cv2.BORDER_REPLICATE)
        assert seen(read(image)) == seen(read(style.paint())) == seen(read(resampled)), index


def test_threads_and_runs_change_nothing(images):
    expected = [read(image) for image in images]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, images)) == expected
    np.savez("images.npz", *images)
    code = "import cv2, numpy; from infinite_world_evaluator.reading.methods import read; cv2.setNumThreads(5)\n"
    code += "print([read(image) for image in numpy.load('images.npz').values()])"
    assert run(sys.executable, "-c", code, env=environment(OMP_NUM_THREADS="3")).strip() == repr(expected)


@pytest.mark.parametrize("size", [12, 16, 20, 24, 32])
def test_a_figure_too_small_to_count_is_not_guessed(size):
    for count in range(3, 13):
        reading = read(polygon(count, "white", size=8 * size).resize((size, size)))
        assert reading.count in (count, None), (count, reading)
    assert read(polygon(9, "white", size=24).resize((10, 10))).exception == "unresolved"


def test_the_geometry_is_where_it_was_drawn():
    angles = 0.3 + np.linspace(0, 2 * np.pi, 7, endpoint=False)
    found = np.array(read(polygon(7)).vertices) @ [1, 1j]
    assert np.abs(found[:, None] - (48 + 48j + 38.4 * np.exp(1j * angles))).min(axis=0).max() < 0.7


def test_no_pixels_make_it_raise():
    rng = np.random.default_rng(SEED)
    for _ in range(30):
        coarse = rng.random((*rng.integers(1, 24, 2), 3)) ** rng.uniform(0.2, 30) * 255
        image = cv2.resize(coarse, rng.integers(5, 90, 2).tolist(), interpolation=int(rng.integers(3)))
        reading = read(image.clip(0, 255).astype(np.uint8))
        assert (reading.figure is None) == (reading.count is None) == (reading.exception is not None)
