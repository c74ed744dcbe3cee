"""The kernel cache never stops the work. Each run is a process of its own, with a one-line kernel."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
from srdmeta import progress
from srdmeta.kernels.jit import kernel

progress.in_command.set(True)
{setup}

@kernel
def double(x):
    return 2 * x

print(double(21))
"""


@pytest.fixture
def run(tmp_path):
    def run(setup=None, **environment):
        """Standard error. Without `setup` the script stays as it is, so that its cache stays fresh."""
        script = tmp_path / "script.py"
        if setup is not None:
            script.write_text(SCRIPT.format(setup=setup))
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment
        done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
        assert done.stdout == "42\n", done.stderr
        return done.stderr

    return run


def test_a_damaged_cache_is_written_again(run, tmp_path):
    run("")
    for pattern, damage in [("*.nbi", lambda whole: b""), ("*.nbc", lambda whole: whole[: len(whole) // 2])]:
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(damaged := damage(path.read_bytes()))
        assert run() == ""
        assert len(path.read_bytes()) > len(damaged)


def test_a_full_disk_names_the_remedy(run, tmp_path):
    pytest.importorskip("resource")
    said = run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert said.count("NUMBA_CACHE_DIR") == 1 and not list(tmp_path.rglob("*.nbc"))


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder cannot be moved elsewhere")
def test_no_writable_folder_names_the_remedy(run, tmp_path):
    in_the_way = tmp_path / "__pycache__"  # a file, since permissions do not bind root
    in_the_way.touch()
    said = run("", NUMBA_CACHE_DIR=str(in_the_way), XDG_CACHE_HOME=str(in_the_way))
    assert said.count("NUMBA_CACHE_DIR") == 1
