"""Is a method's ranking closer to the reference than a random one?"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..kernels.srd import srd_against
from ..kernels.threads import run_in_threads
from .docstrings import documented
from .null import NullDistribution, untied_ranks
from .options import TableOptions, rank_table
from .ranked import Ranked
from .results import decision_settings

_EXACT_SECONDS = 0.2  # a table whose exact distributions would take longer gets the saddlepoint


@documented
def randomization_test(
    table: Any,
    *,
    alpha: float = 0.05,
    published: bool = False,
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """Test each method's SRD against random rankings, without simulation.

    Parameters
    ----------
    $table
    $alpha
    $published
    $reference
    $reading

    Returns
    -------
    DataFrame
        By method: `srd` and `srd_percent`; `srd_tested`, the SRD that the p-values belong to; `pvalue`;
        `pvalue_reversed`, for a ranking that runs against the reference; `versus_random`, which is "better",
        "not better" or "reversed"; and `null_method`, the route to the p-value.

    Notes
    -----
    A fused reference contains the method, so even noise would pass against it. Each method is therefore tested
    against the reference fused from the others, shuffled with its own ties. The published test takes random
    numbers against the whole reference.

    References
    ----------
    $racz

    Examples
    --------
    >>> trend = np.linspace(0.6, 0.9, 20)
    >>> table = pd.DataFrame({"good": trend, "poor": trend[::-1] - 0.4, "fair": trend - 0.1})
    >>> randomization_test(table, reference=trend)["versus_random"].tolist()
    ['better', 'reversed', 'better']
    """
    decisions = decision_settings(alpha, published)
    ranked = rank_table(table, published=published, **options)
    tested, pvalue, reversed_pvalue, routes = against_random(ranked, published)
    frame = ranked.by_method(
        srd=ranked.srd.copy(),
        srd_percent=ranked.srd_percent,
        srd_tested=tested,
        pvalue=pvalue,
        pvalue_reversed=reversed_pvalue,
        versus_random=np.select(
            [pvalue <= alpha, reversed_pvalue <= alpha], ["better", "reversed"], "not better"
        ),
        null_method=routes,
    )
    frame.attrs["settings"] = ranked.settings | decisions
    return frame


def against_random(ranked: Ranked, published: bool, leaders_only: bool = False) -> Sequence[np.ndarray]:
    """By method: the SRD that is tested, both p-values and the route. Methods that are passed over get NaN."""
    farthest = ranked.srd_percent.min() if leaders_only else np.inf

    def test(part: Ranked, _: object) -> tuple[np.ndarray, ...]:
        ranks, references = part.ranks, part.reference_ranks[None]
        if part.fusion and not published:
            ranks, references = part.fusion.apart()
        tested = srd_against(ranks, references)
        shuffled = untied_ranks(part.n)[None] if published else ranks
        wanted, share = part.srd_percent <= farthest, len(ranks) / len(ranked.ranks)
        return tested, *pvalues_of(tested, shuffled, references, wanted, share)

    return ranked.each_method(test)


def pvalues_of(
    srd: np.ndarray,
    ranks: np.ndarray,
    references: np.ndarray,
    wanted: np.ndarray | None = None,
    share: float = 1.0,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both p-values and the route for each SRD, or for those that the mask `wanted` picks.

    `ranks` and `references` have a line for each SRD, or one for all. `share` is the part of a whole table
    that these SRDs are, and so their part of the time that it may spend on exact distributions.
    """
    firsts, seconds = np.sort(ranks, axis=1), np.sort(references, axis=1)
    alike = defaultdict(list)  # the same ties give the same distribution
    for i in range(len(srd)):
        alike[firsts[i % len(firsts)].tobytes(), seconds[i % len(seconds)].tobytes()].append(i)
    n = firsts.shape[1]
    distributions, exact_seconds = len(alike) / share, 2e-11 * n**4
    quick = distributions > 1 and distributions * exact_seconds > _EXACT_SECONDS
    jobs = [job for same in alike.values() if (job := [i for i in same if wanted is None or wanted[i]])]
    if n > 400:  # beyond the exact route each SRD is a job of its own
        jobs = [[i] for job in jobs for i in job]
    below, above = np.full((2, len(srd)), np.nan)
    routes = np.empty(len(srd), object)

    def test(start: int, stop: int) -> None:
        for job in jobs[start:stop]:
            null = NullDistribution(firsts[job[0] % len(firsts)], seconds[job[0] % len(seconds)], quick=quick)
            below[job], above[job] = null.pvalues(srd[job])
            routes[job] = null.method

    # Small jobs are mostly Python, which gains nothing from threads.
    each = 3e-8 * n**1.5 if n > 400 else 0 if quick or n < 50 else exact_seconds
    run_in_threads(test, len(jobs), len(jobs) * each, "Randomisation test")
    return below, above, routes
