import pytest
from running_app import running_app


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def app(data):
    with running_app(data) as client:
        yield client
