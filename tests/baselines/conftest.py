import runpy

import pytest


@pytest.fixture
def script(monkeypatch):
    def run(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        runpy.run_module(f"baselines.{name}", run_name="__main__")

    return run
