from pathlib import Path

import pytest

from tests.integration.browsers import browser, context, demo, hospital, page  # noqa: F401
from tests.integration.engine import running_engine


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents and not item.get_closest_marker("live"):
            item.add_marker(pytest.mark.integration)


@pytest.fixture(scope="module")
def engine():
    with running_engine() as url:
        yield url
