import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cds import store
from cds.errors import InputError
from tests.support.charts import copd_patient


def test_the_database_and_its_journal_are_private(start, tmp_path):
    start().cards(copd_patient())
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("cds.db*")} == {0o600}


def test_a_database_from_a_later_release_is_left_alone(start, tmp_path):
    start()
    with closing(sqlite3.connect(tmp_path / "cds.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="later release"):
        start()


def test_readiness_follows_the_store_and_health_does_not(start, tmp_path, monkeypatch):
    monkeypatch.setattr("cds.store.database._PATIENCE_SECONDS", 0.1)
    http = start().http
    assert http.get("/readyz").status_code == 200
    with closing(sqlite3.connect(tmp_path / "cds.db")) as connection:
        connection.execute("BEGIN IMMEDIATE")
        assert (http.get("/readyz").status_code, http.get("/healthz").status_code) == (503, 200)
    assert http.get("/readyz").status_code == 200


@pytest.mark.parametrize(
    ("address", "message"),
    [("mysql://u:hunter2@h/d", "expected sqlite"), ("sqlite:///absent/cds.db", "cannot open")],
)
def test_a_database_that_cannot_be_opened_stops_the_service(cds, write, address, message):
    done = cds("serve", "--no-auth", "--config", write("site.yaml", {"database": address}))
    assert (done.exit_code, message in done.stderr, "hunter2" in done.stderr) == (2, True, False)


def test_a_report_does_not_create_a_database(cds, tmp_path):
    assert cds("audit").exit_code == 2
    assert not (tmp_path / "cds.db").exists()


def test_a_sqlite_that_is_too_old_stops_the_service(cds, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    done = cds("serve", "--no-auth")
    assert (done.exit_code, "needs 3.24 or later" in done.stderr) == (2, True)


def test_no_statement_needs_the_returning_clause_of_sqlite_3_35():
    lines = "".join(p.read_text("utf-8") for p in Path(store.__file__).parent.rglob("*.py"))
    assert [line for line in lines.splitlines() if "RETURNING" in line and "3.35" not in line] == []


def test_the_store_goes_in_its_own_folder_unless_one_lies_beside_the_configuration(
    start, tmp_path, monkeypatch
):
    (tmp_path / "data").mkdir()
    start(database="sqlite:///earlier.db")
    monkeypatch.setenv("CDS_STORE_FOLDER", str(tmp_path / "data"))
    start(database="sqlite:///earlier.db")
    start()
    found = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.db")}
    assert found == {"earlier.db", "data/cds.db"}
