import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def without_charts(monkeypatch):
    """Writes reports with empty charts, since drawing takes most of a small study's time."""
    monkeypatch.setattr("cardsim.report.page.draw", lambda chart, title, caption, width, formats: [b""] * len(formats))
