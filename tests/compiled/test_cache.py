"""Compiled code is never stale, and is kept outside the package."""

import shutil
from pathlib import Path

from support import ROOT

from cardsim.compiled.cache import cache_folder, sources_digest


def test_an_edit_to_any_source_file_changes_the_digest():
    package = Path(shutil.copytree(ROOT / "cardsim", "cardsim", ignore=shutil.ignore_patterns("__pycache__")))
    fresh_digest = sources_digest.__wrapped__
    digests = [fresh_digest(package)]
    assert digests == [sources_digest()]

    for source in [*package.rglob("*.py"), package / "a_new_module.py"]:
        with source.open("a") as file:
            file.write("# edited\n")
        digests.append(fresh_digest(package))
    assert len(set(digests)) == len(digests)


def test_the_cache_folder_is_named_after_the_digest(monkeypatch):
    monkeypatch.setenv("CARDSIM_CACHE", "chosen")
    assert cache_folder.__wrapped__() == Path("chosen", sources_digest())


def test_the_default_cache_folder_lies_outside_the_package(monkeypatch, tmp_path):
    monkeypatch.delenv("CARDSIM_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    folder = cache_folder.__wrapped__()
    assert "cardsim" in folder.parts
    assert ROOT not in folder.parents
