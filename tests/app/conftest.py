import pytest
from browser import driven_browser
from running_app import running_app


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def app(data):
    with running_app(data) as client:
        yield client


@pytest.fixture(scope="module")
def open_page():
    with driven_browser() as opener:
        yield opener
