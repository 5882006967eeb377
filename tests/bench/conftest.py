import pytest
from scripted import right_up_to

import infinite_world


@pytest.fixture(scope="session")
def result(tmp_path_factory):
    """A model that draws up to 6 lines, and turns up to 4. Tests must not change its folder."""
    model = right_up_to({"lines": 6, "turns": 4})
    folder = tmp_path_factory.mktemp("bench") / "a"
    return infinite_world.bench(model, "svg", folder, ["turns", "lines"], name="<b>a_1", workers=1, progress=False)
