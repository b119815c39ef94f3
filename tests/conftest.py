import json
import re
import sqlite3
from contextlib import closing, suppress

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from cds.cli import main
from cds.site import load_site
from tests.support.fhir_server import MockFhir
from tests.support.paths import DATA
from tests.support.service import InProcess

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val):
    """Shows a case's own values in its name, where pytest would only number it."""
    if isinstance(val, dict | list | tuple):
        with suppress(TypeError):
            return re.sub(r'[\\"]', "", json.dumps(val))[:60]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _a_rule_that_fails_fails_the_test(monkeypatch):
    """In the product it would only show as a gap."""

    def fail(_rule, error):
        raise error

    monkeypatch.setattr("cds.assess.Failure", fail)


@pytest.fixture
def fhir():
    with closing(MockFhir()) as server:
        yield server


@pytest.fixture
def elsewhere():
    """A second server, on another origin."""
    with closing(MockFhir()) as server:
        yield server


@pytest.fixture
def cds():
    """Runs the command in this process. An exception fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or JSON (which is also YAML) to a file, and returns its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture
def site_with(write):
    return lambda **config: load_site(write("site.yaml", config))


@pytest.fixture
def start(tmp_path):
    """Starts the service in this process. Every start in a test shares one SQLite file."""
    started = []

    def start_one(**options):
        started.append(InProcess(tmp_path, **options))
        return started[-1]

    yield start_one
    for each in started:
        each.store.database.close()


@pytest.fixture
def service(start):
    return start()


@pytest.fixture
def old_store(tmp_path):
    """Loads the store that 0.1.0 wrote, and returns its text."""
    script = (DATA / "store-0.1.0.sqlite.sql").read_text("utf-8")
    with closing(sqlite3.connect(tmp_path / "cds.db")) as connection:
        connection.executescript(script)
    return script
