import pytest

from tests.report.cases import comparison


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The folder of one whole report, which tests only read."""
    return comparison("awkward").save(tmp_path_factory.mktemp("report")).parent
