"""Time and peak memory on shapes and layouts that no kernel was tuned to. Each runs in a process of its own.

python benchmarks/shapes.py [CASE ...]
"""

import resource
import subprocess
import sys
import time

import numpy as np
from timing import best_times, duration, everything, print_row, scores

import srdmeta

CASES = {
    "3 x 5": lambda: scores(3, 5, False),
    "200 x 50": lambda: scores(200, 50, True),
    "1,000 x 100": lambda: scores(1000, 100, True),
    "1,000 x 100, float32 in Fortran order": lambda: np.asfortranarray(scores(1000, 100, False), np.float32),
    "1,000 x 100, 5 distinct values": lambda: (scores(1000, 100, False) / 10).round().clip(6, 10),
    "10,000 x 100": lambda: scores(10_000, 100, True),
    "100,000 x 10": lambda: scores(100_000, 10, True),
    "30 x 2,000": lambda: scores(30, 2000, True),
}
CALLS = {
    "srd": srdmeta.srd,
    "randomization_test": srdmeta.randomization_test,
    "cross_validate": lambda table: srdmeta.cross_validate(table).tests,
    "covat": srdmeta.covat,
    "gpcm": lambda table: srdmeta.gpcm(table).pairs,
    "verdict": lambda table: srdmeta.compare(table).verdict,
    "compare": lambda table: everything(srdmeta.compare(table)),
}


def main():
    if sys.argv[1:]:
        for name in sys.argv[1:]:
            table = CASES[name]()
            times = [
                best_times(lambda call=call, t=table: call(t), seconds=0.2)[0] for call in CALLS.values()
            ]
            print_row(
                name, *map(duration, times), f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
            )
        return
    print_row("Table", *(f"`{name}`" for name in CALLS), "Peak memory")
    print_row(*["---"] * (len(CALLS) + 2))
    for name in CASES:
        subprocess.run([sys.executable, __file__, name], check=True)
    tables = np.random.default_rng(0).random((10_000, 12, 5))
    srdmeta.srd(tables[0])
    start = time.perf_counter()
    for table in tables:
        srdmeta.srd(table)
    print(f"srd on 10,000 tables of 12 x 5: {duration(time.perf_counter() - start)}")


if __name__ == "__main__":
    main()
