"""The child process that draws SVG: its limits, its use from threads and workers, and its end."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from helpers import environment, run, wait_for

from benchmarks.svg_cases.features import hexagon, svg
from infinite_world import InfiniteWorldError, read, reward
from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.svg import renderer

DEEP = svg("<g>" * 3000 + hexagon() + "</g>" * 3000)
HUNGRY = svg(
    f'<pattern id="p" width="6000" height="6000" patternUnits="userSpaceOnUse">{hexagon()}</pattern>'
    '<rect width="200" height="200" fill="url(#p)"/>'
)
SLOW = svg('<filter id="f"><feTurbulence numOctaves="9"/></filter>' + hexagon('filter="url(#f)"') * 500)
# Each image has a shade of its own, which shows if an answer reaches the wrong caller.
SHADES = """
from infinite_world_evaluator.inputs import load_image, load_reply
def shade(red):
    return int(load_reply(f'<svg viewBox="0 0 9 9"><circle r="99" fill="rgb({red},0,0)"/></svg>', 9)[5, 5, 0])
"""


def children_of(pid):
    running = [each for each in psutil.Process(pid).children() if each.status() != psutil.STATUS_ZOMBIE]
    return [each for each in running if "infinite_world_evaluator.svg.child" in each.cmdline()]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(autouse=True)
def no_children_yet():
    renderer._pool.end_idle()


@pytest.mark.parametrize(
    ("drawing", "cause"),
    [(DEEP, "crashed|too deeply"), (HUNGRY, "memory"), (SLOW, "processor time")],
    ids=["deep", "hungry", "slow"],
)
def test_past_a_limit_only_that_image_is_lost(drawing, cause, monkeypatch):
    monkeypatch.setattr(renderer, "time_limit", lambda size: 0.5)
    with pytest.raises(InfiniteWorldError, match=cause):
        read(drawing)
    assert read(svg()).count == 6


def test_a_batch_goes_on_after_a_drawing_past_a_limit():
    assert reward([HUNGRY, svg()], ["a red hexagon"] * 2) == [0, 1]


def test_the_child_is_reused_and_is_replaced_if_it_is_killed():
    for _ in range(3):
        load_image(svg())
    (child,) = children_of(os.getpid())
    assert not any("numpy" in each.path for each in child.memory_maps())
    child.kill()
    assert read(svg()).count == 6


def test_a_child_is_retired_before_it_grows_too_large(monkeypatch):
    monkeypatch.setattr(renderer, "_MOST_WEAR", 1)
    assert load_image(svg()).any() and not children_of(os.getpid())


def test_an_interrupted_drawing_is_not_taken_for_the_next(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(renderer.pickle, "load", interrupt)
        read(svg('<rect x="50" y="50" width="99" height="99"/>'))
    assert not children_of(os.getpid()) and read(svg()).count == 6


def test_a_child_that_cannot_start_is_our_fault(monkeypatch, tmp_path):
    Path("a.svg").write_text(svg())
    Path("pyvips.py").write_text("raise ImportError('a broken install')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(RuntimeError, match=r"(?s)cannot start.*a broken install"):
        reward([svg()], ["a hexagon"])
    monkeypatch.setattr(sys, "executable", "absent")
    with pytest.raises(RuntimeError, match="cannot start"):
        reward(["a.svg"], ["a hexagon"])


def test_threads():
    exec(SHADES, names := {})
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(names["shade"], range(32))) == list(range(32))
    assert 1 <= len(children_of(os.getpid())) <= os.cpu_count()


def check_workers(code):
    """Run `code`, which sets `shades`, in a process that already has a child, and check that none outlives it."""
    Path("shades.py").write_text(SHADES)
    Path("main.py").write_text(
        f"""from shades import shade
if __name__ == "__main__":
    shade(0)
    {code}
    print([*shades, shade(16)])"""
    )
    assert json.loads(run(sys.executable, "-W", "error::ResourceWarning", "main.py")) == list(range(17))
    here = os.getcwd()  # the children inherit it, and it is this test's alone
    others = [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == here and each.pid != os.getpid()]
    wait_for(lambda: all(map(has_ended, others)), 20)


def test_joblib_workers():
    check_workers("import joblib; shades = joblib.Parallel(2)(map(joblib.delayed(shade), range(16)))")


def test_forked_workers():
    check_workers(
        "import multiprocessing as m\n    with m.get_context('fork').Pool(2) as p: shades = p.map(shade, range(16))"
    )


@pytest.mark.extra
def test_dataloader_workers(torch):
    loader = "DataLoader(range(16), None, num_workers=2, collate_fn=shade)"
    check_workers(f"from torch.utils.data import DataLoader; shades = list({loader})")


@pytest.mark.parametrize("is_drawing", [False, True])
def test_the_child_ends_with_a_killed_parent_though_a_fork_lives_on(is_drawing):
    code = f"""{SHADES}
import os, sys
shade(0)
if os.fork():
    print(flush=True)
    {f"load_image({SLOW!r})" if is_drawing else ""}
sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], env=environment(), **pipes) as parent:
        parent.stdout.readline()
        (child,) = children_of(parent.pid)
        spent = child.cpu_times().user
        wait_for(lambda: not is_drawing or child.cpu_times().user > spent + 0.2)
        parent.send_signal(signal.SIGKILL)

        def has_ended_before_its_limit():
            try:
                assert child.cpu_times().user < spent + 3
            except psutil.NoSuchProcess:
                return True
            return has_ended(child)

        wait_for(has_ended_before_its_limit, 20)
