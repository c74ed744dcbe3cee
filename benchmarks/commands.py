"""`level`, `compare` and `srdmeta rank` beside autorank (the extra `bench`), and the first run with its compilation."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

from autorank import autorank
from timing import best_times, duration, everything, print_row, scores

import srdmeta

CALLS = {
    "`level(table).ranking`": lambda table: srdmeta.level(table).ranking,
    "`compare(table).verdict`": lambda table: srdmeta.compare(table).verdict,
    "Everything in `compare`": lambda table: everything(srdmeta.compare(table)),
}
AUTORANK_SCRIPT = """
import sys, autorank, pandas
autorank.create_report(autorank.autorank(pandas.read_csv(sys.argv[1], index_col=0), force_mode="nonparametric"))
"""


def run(*arguments, **environment):
    subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True, env=os.environ | environment
    )


def with_autorank(table):
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        autorank(table, force_mode="nonparametric")


def report(work, ours, theirs):
    print_row(work, duration(ours), duration(theirs), f"{theirs / ours:.2g}x")


def main():
    print_row("Work", "srdmeta", "autorank", "Ratio")
    print_row(*["---"] * 4)
    for n, m in ((27, 11), (121, 179)):
        table = scores(n, m, ties=True)
        *times, theirs = best_times(*(partial(call, table) for call in (*CALLS.values(), with_autorank)))
        for work, ours in zip(CALLS, times, strict=True):
            report(f"{work}, {n} x {m}", ours, theirs)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        scores(27, 11, ties=True).rename(index="set {}".format).to_csv(path)
        times = best_times(
            lambda: run("-m", "srdmeta", "rank", path), lambda: run("-c", AUTORANK_SCRIPT, path), seconds=5
        )
        report("`srdmeta rank`, 27 x 11, whole process", *times)
        start = time.perf_counter()
        run("-m", "srdmeta", "rank", path, NUMBA_CACHE_DIR=folder)
        print(f"First run, with compilation: {duration(time.perf_counter() - start)}")


if __name__ == "__main__":
    main()
