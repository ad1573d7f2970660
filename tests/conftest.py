import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from plsi.cli.main import main
from plsi.errors import InputError, MissingExtra
from plsi.runtime import kernels

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_SKIPPED = "plsi/skipped"


def pytest_addoption(parser):
    parser.addoption("--last-skipped", action="store_true", help="run only what the last run skipped")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--last-skipped"):
        skipped = set(config.cache.get(_SKIPPED, []))
        items[:] = [item for item in items if {item.nodeid, item.nodeid.partition("::")[0]} & skipped]


def pytest_terminal_summary(terminalreporter, config):
    if hasattr(config, "cache") and not config.getoption("--last-skipped"):
        config.cache.set(_SKIPPED, [report.nodeid for report in terminalreporter.stats.get("skipped", [])])


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLSI_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("STANZA_RESOURCES_URL", "offline:")  # no test may fetch a model
        yield


@pytest.fixture(params=kernels.available())
def variant(request):
    """Run the test once on each build of the kernels that this CPU supports."""
    before = kernels.variant
    kernels.use(request.param)
    yield request.param
    kernels.use(before)


@pytest.fixture
def cli(capsys):
    """Run a command in this process: cli("similar", path, "ship") has .status, .out and .err."""

    def run(*argv):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in argv])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def need():
    """need(found, "chromium") skips a contributor's test for want of a tool, and fails it in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("PLSI_TEST_ALL") else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def reference_data():
    """The folder of outside data sets, which a plain clone lacks."""
    folder = Path(os.environ.get("PLSI_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the reference data: set PLSI_DATA")
    return folder


@pytest.fixture(scope="session")
def wordnet(need):
    from plsi.evaluation.wordnet import _reader

    try:
        return _reader()
    except (InputError, MissingExtra):
        need(False, "NLTK and its WordNet")
