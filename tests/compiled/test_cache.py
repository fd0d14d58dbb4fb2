"""Compiled code is never stale, is kept outside the package until unused, and costs only a compile when damaged."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numba
import pytest
from numba.core.codegen import JITCPUCodegen
from support import ROOT, cli

from cardsim.compiled.cache import _remove_unused_files, cache_folder, sources_digest
from cardsim.compiled.jit import c_function, kernel


def test_an_edit_to_any_source_file_changes_the_digest():
    package = Path(shutil.copytree(ROOT / "cardsim", "cardsim", ignore=shutil.ignore_patterns("__pycache__")))
    fresh_digest = sources_digest.__wrapped__
    digests = [fresh_digest(package)]
    assert digests == [sources_digest()]

    # One file of each folder stands for the others there.
    sources = {source.parent: source for source in sorted(package.rglob("*.py"))}
    for source in [*sources.values(), package / "a_new_module.py"]:
        with source.open("a") as file:
            file.write("# edited\n")
        digests.append(fresh_digest(package))
    assert len(set(digests)) == len(digests) > 20


def test_the_cache_folder_is_named_after_the_digest(monkeypatch):
    monkeypatch.setenv("CARDSIM_CACHE", "chosen")
    assert cache_folder.__wrapped__() == Path("chosen", sources_digest()).absolute()


def test_the_default_cache_folder_lies_outside_the_package(monkeypatch, tmp_path):
    monkeypatch.delenv("CARDSIM_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    folder = cache_folder.__wrapped__()
    assert "cardsim" in folder.parts
    assert ROOT not in folder.parents


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    folder = tmp_path / "cache"
    folder.mkdir()
    monkeypatch.setattr("cardsim.compiled.cache.cache_folder", lambda: folder)
    return folder


def double(number):
    return 2 * number


def compiles_needed():
    """Declares a kernel and a C function as a new process would, checks both, and counts those that were compiled."""
    as_kernel = kernel(double)
    assert as_kernel(21) == 42
    as_c_function = c_function(numba.float64(numba.float64), double)
    assert as_c_function.ctypes(1.5) == 3
    return 2 - as_kernel._cache_hits.total() - as_c_function.cache_hits


def with_one_bit_flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: b"", id="emptied"),
        pytest.param(lambda content: content[:-100], id="cut short"),
        pytest.param(lambda content: bytes(len(content)), id="zeroed"),
        with_one_bit_flipped,
    ],
)
def test_a_damaged_file_costs_one_compile(empty_cache, damage):
    assert compiles_needed() == 2
    for path in empty_cache.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert compiles_needed() == 2
    assert compiles_needed() == 0


def test_a_cache_that_cannot_be_written_costs_a_compile_each_time(empty_cache):
    compiles_needed()
    paths = sorted(empty_cache.iterdir())
    for path in paths:
        path.unlink()
        path.mkdir()
    assert compiles_needed() == 2
    assert sorted(empty_cache.iterdir()) == paths

    shutil.rmtree(empty_cache)
    empty_cache.write_text("a file, where the folder should be")
    assert compiles_needed() == 2


def test_each_processor_keeps_its_own_code(empty_cache, monkeypatch):
    compiles_needed()
    with monkeypatch.context() as patch:
        patch.setattr(JITCPUCodegen, "magic_tuple", lambda codegen: ("x86_64", "another processor", "+avx512f"))
        assert compiles_needed() == 2
        assert compiles_needed() == 0
    assert compiles_needed() == 0


def test_numba_without_its_compiler_is_refused_in_words():
    done = cli("simulate", "trettien", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert done.returncode == 2
    assert done.stderr.startswith("Error: NUMBA_DISABLE_JIT is set")


CALLER_AND_CALLEE = """
import sys
from cardsim.compiled.jit import kernel

@kernel
def callee(number):
    return number + 1

@kernel
def caller(number):
    return 2 * callee(number)

functions = [globals()[name] for name in sys.argv[1:]]
print(*(function(20) for function in functions), sum(function._cache_hits.total() for function in functions))
"""


def run_kernels(*names):
    """Returns each kernel's result in a new process, and then the number of them that it found in the cache."""
    Path("script.py").write_text(CALLER_AND_CALLEE)
    environment = os.environ | {"CARDSIM_CACHE": "cache"}
    return subprocess.check_output([sys.executable, "script.py", *names], env=environment, text=True).split()


def test_a_cached_kernel_brings_the_kernels_that_it_calls():
    assert run_kernels("caller") == ["42", "0"]
    [callees_file] = Path("cache").glob("*/*.callee-*")
    callees_file.unlink()
    assert run_kernels("callee", "caller") == ["21", "42", "1"]


def make_old(folder, days):
    then = time.time() - days * 24 * 60 * 60
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (then, then))


def test_saving_removes_our_files_that_were_not_used_for_30_days_and_no_others(monkeypatch):
    folder = Path("cache", "f" * 16).absolute()
    monkeypatch.setattr("cardsim.compiled.cache.cache_folder", lambda: folder)
    kernel(double)(21)
    _remove_unused_files.cache_clear()  # a process looks only once
    [used] = Path("cache").glob("*/*")
    old_version = shutil.copytree(used.parent, Path("cache", "a" * 16))
    recent_version = shutil.copytree(used.parent, Path("cache", "b" * 16))
    mixed = shutil.copytree(used.parent, Path("cache", "c" * 16))
    # The user's own files and folders, named much like ours.
    shutil.copytree(used.parent, "cache/backup")
    (mixed / f"notes-{'0' * 16}").write_text("mine")
    shutil.copy(used, mixed / f"copy.{used.name}")
    Path("cache", "d" * 16, used.name).mkdir(parents=True)
    Path("cache", "e" * 16).mkdir()
    make_old(Path("cache"), days=31)
    make_old(recent_version, days=29)
    before = set(Path("cache").rglob("*"))

    kernel(double)(21)  # is loaded
    assert set(Path("cache").rglob("*")) == before
    kernel(double)(1.5)  # is compiled and saved
    removed = before - set(Path("cache").rglob("*"))
    assert removed == {old_version, old_version / used.name, mixed / used.name}


def test_loading_code_counts_as_using_it(empty_cache):
    compiles_needed()
    make_old(empty_cache, days=31)
    assert compiles_needed() == 0
    assert all(time.time() - path.stat().st_mtime < 3600 for path in empty_cache.iterdir())


def test_a_folder_that_another_process_has_removed_is_made_again(empty_cache):
    empty_cache.rmdir()
    assert compiles_needed() == 2
    assert compiles_needed() == 0
