import pytest

from tests.support.strict_server import StrictFhir


@pytest.fixture
def ehr():
    server = StrictFhir()
    yield server
    server.close()


@pytest.fixture
def service(start, ehr):
    return start(allow=[ehr.url], deadline_seconds=60)
