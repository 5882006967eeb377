"""A scripted model gives each problem's witness up to a known level, and past it that of another level."""

import functools

from infinite_world_harness.bench.suite import all_problems, rung_problems


@functools.cache
def _by_prompt(seed):
    return {problem.prompt: problem for problem in all_problems("svg", seed=seed)}


def right_up_to(most, seed=0, beyond="I would rather not."):
    def model(prompt):
        problem = _by_prompt(seed)[prompt]
        if problem.level <= (most[problem.track] if isinstance(most, dict) else most):
            return f"Here it is:\n```svg\n{problem.witness}\n```"
        return beyond or rung_problems("svg", problem.track, 0)[0].witness

    return model
