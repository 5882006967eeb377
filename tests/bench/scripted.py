"""A scripted model gives each problem's witness up to a known level, and no drawing past it."""

import functools

from infinite_world_harness.bench.suite import all_problems


@functools.cache
def _by_prompt(seed):
    return {problem.prompt: problem for problem in all_problems("svg", seed=seed)}


def right_up_to(most, seed=0):
    def model(prompt):
        problem = _by_prompt(seed)[prompt]
        if problem.level <= (most[problem.track] if isinstance(most, dict) else most):
            return f"Here it is:\n```svg\n{problem.witness}\n```"
        return "I would rather not."

    return model


def drawing_of(corners):
    points = " ".join(f"{it.real},{it.imag}" for it in corners)
    return f'<svg viewBox="0 0 1000 1000"><polygon points="{points}" fill="none" stroke="navy" stroke-width="6"/></svg>'
