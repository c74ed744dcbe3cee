"""Time `srdmeta rank --out` as a whole process, on tables of three sizes: python benchmarks/report.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from timing import duration, print_row

SIZES = ((27, 11), (121, 179), (30, 2000))


def accuracies(rows: int, methods: int) -> pd.DataFrame:
    """Rounded percentages, with ties as in published tables."""
    rng = np.random.default_rng(0)
    merit = rng.normal(1.5, 1, (rows, 1)) + rng.normal(0, 0.4, methods) + rng.normal(0, 0.4, (rows, methods))
    names = [f"classifier_{i}_tuned" for i in range(methods)]
    return pd.DataFrame(100 / (1 + np.exp(-merit)), [f"set {i}" for i in range(rows)], names).round(1)


def run(table: Path, folder: Path) -> tuple[float, float]:
    """The seconds that the command takes, and its peak memory in MB."""
    command = [sys.executable, "-m", "srdmeta", "rank", table, "--out", folder]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    print_row("Table", "`rank --out`", "Against the first", "Memory", "`report.html`", "All files")
    print_row(*["---"] * 6)
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        for rows, methods in SIZES:
            folder = Path(scratch, f"{rows} x {methods:,}")
            accuracies(rows, methods).to_csv(table := folder.with_suffix(".csv"))
            took, memory = min(run(table, folder) for _ in range(2))  # the first may have to compile
            times.append(took)
            page = (folder / "report.html").stat().st_size
            written = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
            sizes = (f"{size / 1e6:.1f} MB" for size in (page, written))
            print_row(folder.name, duration(took), f"{took / times[0]:.1f}x", f"{memory:.0f} MB", *sizes)


if __name__ == "__main__":
    main()
