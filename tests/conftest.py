import os
import runpy
import shutil
import tempfile

_home = tempfile.TemporaryDirectory(prefix="infinite-world-tests-")
# Before the libraries are imported: no other host, no telemetry, and none of the developer's caches or tokens.
for name in ("HF_TOKEN", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ.pop(name, None)
os.environ.update(
    HF_HOME=_home.name,
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_XET="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    OMP_NUM_THREADS="1",
)

import pytest  # noqa: E402


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="torch comes with the `dev` extra")


@pytest.fixture
def endpoint():
    from endpoint import Endpoint

    with Endpoint() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    """Chromium, driven by Playwright."""
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright comes with the `dev` extra")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    quiet = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=quiet.split())


@pytest.fixture(scope="session")
def fence():
    from hub import FENCE

    runpy.run_path(str(FENCE / "sitecustomize.py"))
    return FENCE


@pytest.fixture
def hub(monkeypatch, tmp_path_factory, fence):
    """The stand-in Hub. This process, and any that is started with `hub.env`, can reach no other address."""
    from helpers import environment
    from hub import TOKEN, serving
    from huggingface_hub import constants

    with serving() as server:
        server.refused = tmp_path_factory.mktemp("fence") / "refused.txt"
        server.refused.touch()
        settings = {"HF_ENDPOINT": server.url, "HF_TOKEN": TOKEN, "FENCE_LOG": str(server.refused)}
        for name, value in (settings | dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1")).items():
            monkeypatch.setenv(name, value)
        # The client in this process has read its settings already.
        downloads = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", downloads)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        server.env = environment(HF_HUB_OFFLINE="0")
        server.env["PYTHONPATH"] += f"{os.pathsep}{fence}"
        yield server
    assert server.refused.read_text() == ""


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command in this process. Returns what it printed; `fails=True` expects a one-line error."""
    from infinite_world_cli.main import main

    def run(*arguments, fails=False):
        monkeypatch.setattr("sys.argv", ["infinite-world", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as end:
            main()
        printed = capsys.readouterr()
        assert bool(end.value.code) == fails, (end.value.code, printed)
        if isinstance(end.value.code, str):
            assert "\n" not in end.value.code
            return end.value.code
        return printed.out + (printed.err if fails else "")

    return run


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A small 3-9 World. Tests must not change it."""
    import infinite_world

    return infinite_world.build(out=tmp_path_factory.mktemp("built") / "infinite_world", per_class=3, workers=1).path
