"""What an image scores changes only with the metric's version."""

import hashlib

from helpers import seen

from benchmarks.exam.conditions import GROUPS, make_case
from infinite_world import read
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION

# A released version's digest is never edited: a change of readings gets a new version and a new entry.
DIGESTS = {"1": "18376db068b1b323", "2": "640ed2639c21a7a2", "3": "6d79d4698ff6b1d2"}
SEED, CASES = 3, 2


def test_the_readings_of_a_slice_of_the_exam():
    cases = (
        make_case(group, name, SEED, index) for group in GROUPS for name in GROUPS[group] for index in range(CASES)
    )
    readings = [seen(read(case.image)) for case in cases]
    assert hashlib.sha256(repr(readings).encode()).hexdigest()[:16] == DIGESTS[METRIC_VERSION]
