import tempfile

import pytest

from cds.population import spill
from tests.support.charts import all_instruments
from tests.support.exports import load_default_site_once


@pytest.fixture(autouse=True)
def spill_folder(tmp_path, monkeypatch):
    """However a test's run ends, it must leave no spill file and no draft."""
    folder = tmp_path / "spill"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())
    assert not list(tmp_path.glob(".*.part"))


@pytest.fixture(autouse=True)
def _one_site(monkeypatch):
    load_default_site_once(monkeypatch)


@pytest.fixture
def little_memory(monkeypatch):
    """A few kilobytes then take the paths that gigabytes do."""
    monkeypatch.setattr(spill, "BATCH_BYTES", 3000)


@pytest.fixture
def only_esex(write):
    """Other instruments would share its card."""
    others = [name for name in all_instruments() if name != "esex"]
    return "--config", write("site.yaml", {"disabled_instruments": others})
