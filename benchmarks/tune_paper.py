"""Search for the fixed settings at which the paper's recipe does best, one setting at a time.

python -m benchmarks.tune_paper
"""

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.paper import Recipe, read_paper
from infinite_world_evaluator.reading.tolerances import Tolerances

from .exam.conditions import GROUPS, make_case
from .exam.marking import is_right

SEED, CASES = 1, 60
MOST_SIDE = 160  # pixels; k-means on larger images would take hours, and the paper's own are 64 px
CHOICES: dict[str, tuple[float, ...]] = {
    "blur": (0.3, 0.5, 0.8, 1.1),
    "canny": (70, 100, 150, 200, 250, 300),
    "epsilon": (0.01, 0.015, 0.02, 0.025, 0.03),
    "clusters": (2, 3),
    "slender": (2.0, 2.5, 3.0, 4.0),
    "speck": (0.05, 0.15, 0.3),
}


def main() -> None:
    """Search the recipe's settings on the exam, and print the best."""
    places = [
        (group, name, index) for group in ("clean", "degraded") for name in GROUPS[group] for index in range(CASES)
    ]
    made = (make_case(group, name, SEED, index) for group, name, index in places)
    loaded = (case._replace(image=load_image(case.image)) for case in made)
    cases = [case for case in loaded if max(case.image.shape) <= MOST_SIDE]
    shares: dict[Recipe, float] = {}

    def share(recipe: Recipe) -> float:
        if recipe not in shares:
            right = sum(is_right("clean", case, read_paper(case.image, Tolerances(), recipe)) for case in cases)
            shares[recipe] = right / len(cases)
        return shares[recipe]

    best, before = Recipe(), None
    while best != before:
        before = best
        for name, values in CHOICES.items():
            best = max([best, *(best._replace(**{name: value}) for value in values)], key=share)  # type: ignore[arg-type]
        print(f"{share(best):.1%} of {len(cases)}: {best}", flush=True)


if __name__ == "__main__":
    main()
