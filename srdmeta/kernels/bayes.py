"""The Bayesian signed-rank test of Benavoli, Corani, Demšar and Zaffalon, JMLR 18 (2017) 1."""

import numpy as np

from .jit import kernel
from .threads import run_in_threads

DRAWS, _AT_ONCE = 50_000, 400
_PRIOR = 0.5  # the weight of a pseudo-observation of no difference


def bayesian_signed_rank(differences: np.ndarray, margin: float, seed: int) -> np.ndarray:
    """For each line of differences, the chances that most of the mass lies above, within and below ± margin."""
    lines = [np.sort(np.append(line[line == line], 0)) for line in differences]
    noise = 1e-9 * margin  # a mean on a limit counts half to either side
    limits = np.array([-2 * margin - noise, -2 * margin + noise, 2 * margin - noise, 2 * margin + noise])
    # For each limit and difference, how many partners keep the sum of the two below the limit.
    layouts = [(int(np.searchsorted(d, 0)), np.searchsorted(d, limits[:, None] - d)) for d in lines]
    n = differences.shape[1]
    votes = np.zeros((DRAWS // _AT_ONCE, len(lines), 3), np.int64)

    def draw(start: int, stop: int) -> None:
        weights, totals = np.empty((n + 1, _AT_ONCE), np.float32), np.zeros((n + 2, _AT_ONCE), np.float32)
        for block in range(start, stop):
            rng = np.random.default_rng([seed, block])
            # Dirichlet weights, whose sum does not matter here. The logarithm is vectorised; the ziggurat is not.
            rng.random(dtype=np.float32, out=weights)
            np.negative(np.log(np.subtract(1, weights, out=weights), out=weights), out=weights)
            weights[n] = rng.standard_gamma(_PRIOR, _AT_ONCE, np.float32)
            for line, (zero, partners) in enumerate(layouts):
                _vote(weights, zero, partners, totals, votes[block, line])

    run_in_threads(draw, len(votes), DRAWS * n * (3 + len(lines)) * 1e-9, "Bayesian test")
    return votes.sum(axis=0) / DRAWS


@kernel
def _vote(
    weights: np.ndarray, zero: int, partners: np.ndarray, totals: np.ndarray, votes: np.ndarray
) -> None:
    """The last line of weights is the pseudo-observation's, which stands at `zero` among the differences."""
    n, draws = partners.shape[1], weights.shape[1]
    for i in range(n):
        weight = weights[-1 if i == zero else i - (i > zero)]
        for draw in range(draws):
            totals[i + 1, draw] = totals[i, draw] + weight[draw]
    below = np.zeros((2, draws), np.float32)
    for i in range(n):
        weight = weights[-1 if i == zero else i - (i > zero)]
        for limit in range(2):
            one, other = totals[partners[2 * limit, i]], totals[partners[2 * limit + 1, i]]
            for draw in range(draws):
                below[limit, draw] += weight[draw] * (one[draw] + other[draw])
    for draw in range(draws):
        under, within = below[0, draw], below[1, draw] - below[0, draw]
        over = 2 * totals[n, draw] ** 2 - below[1, draw]
        votes[0 if over > max(within, under) else 2 if under > within else 1] += 1
