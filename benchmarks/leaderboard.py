"""The waits at leaderboard size, each as a ratio measured in this run. It needs the extra `bench`, and Unix.

python benchmarks/leaderboard.py [CHECKOUT]      another checkout, such as a release, as the baseline of two rows
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

import engine
from commands import with_autorank
from timing import best_times, duration, print_row, scores

import srdmeta

HERE = Path(__file__).resolve().parent
EVERYTHING = """
import time, srdmeta
from timing import everything, scores
everything(srdmeta.compare(scores(200, 30, True)))  # compiles
table, start = scores(200, 1000, True), time.perf_counter()
everything(srdmeta.compare(table))
print(time.perf_counter() - start)
"""


def process(checkout, *arguments):
    """Run Python with that checkout's srdmeta. Return its output, its time and its peak memory in MB."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(checkout), str(HERE)])}
    start = time.perf_counter()
    with Popen([sys.executable, "-P", *arguments], env=environment, stdout=PIPE, stderr=DEVNULL) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return output, time.perf_counter() - start, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def saved(folder, n, m):
    path = folder / f"{n}x{m}.csv"
    scores(n, m, True).rename(index="set {}".format).to_csv(path)
    return path


def report_folder(checkout, folder):
    """The time of `rank --out`, and a phrase with all three of its costs."""
    out = Path(tempfile.mkdtemp(dir=folder))
    process(checkout, "-m", "srdmeta", "rank", saved(folder, 30, 5), "--out", out / "small")  # compiles
    _, seconds, memory = process(
        checkout, "-m", "srdmeta", "rank", saved(folder, 30, 2000), "--out", out / "a"
    )
    written = sum(path.stat().st_size for path in (out / "a").rglob("*")) >> 20
    return seconds, f"{duration(seconds)}, {memory:,} MB of memory, {written:,} MB written"


def row(work, ours, baseline, theirs):
    ratio = f"{theirs / ours:.1f}x faster" if ours < theirs else f"{ours / theirs:.1f} times as long"
    print_row(work, duration(ours), f"{baseline}: {duration(theirs)}", ratio)


def main(folder, other=None):
    print_row("Work", "Time", "Baseline", "Ratio")
    print_row(*["---"] * 4)
    rank = partial(process, HERE.parent, "-m", "srdmeta", "rank")
    large, small = best_times(partial(rank, saved(folder, 200, 1000)), partial(rank, saved(folder, 27, 11)))
    row("`srdmeta rank`, 200 x 1,000, whole process", large, "27 x 11", small)

    table = scores(121, 179, True)
    ours, theirs = best_times(lambda: srdmeta.compare(table).verdict, partial(with_autorank, table))
    row("`compare(table).verdict`, 121 x 179", ours, "autorank", theirs)

    work, ours = "Everything in `compare`, 200 x 1,000", float(process(HERE.parent, "-c", EVERYTHING)[0])
    if other:
        row(work, ours, other.name, float(process(other, "-c", EVERYTHING)[0]))
    else:
        print_row(work, duration(ours), "", "")

    short, tall = scores(60, 1000, True), scores(200, 1000, True)
    ours, theirs = best_times(lambda: srdmeta.level(short).ranking, lambda: srdmeta.level(tall).ranking)
    row("`level(table).ranking`, 60 x 1,000", ours, "200 x 1,000", theirs)

    work, (ours, costs) = "`srdmeta rank --out`, 30 x 2,000", report_folder(HERE.parent, folder)
    if other:
        theirs, their_costs = report_folder(other, folder)
        print_row(work, costs, f"{other.name}: {their_costs}", f"{theirs / ours:.1f}x faster")
    else:
        print_row(work, costs, "", "")

    ours, theirs = engine.gpcm(scores(1000, 100, True))
    row("`gpcm` with ties, 1,000 x 100", ours, "BLAS", theirs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *(Path(checkout).resolve() for checkout in sys.argv[1:]))
