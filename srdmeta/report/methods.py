"""A paragraph for a paper's methods section, true to the settings of the run."""

from .. import __version__
from ..analysis.compare import Comparison
from ..text import count, listing
from .wording import tested_without_itself

SOURCES = {
    "Bradley and Terry, 1952": "Bradley, R. A. and Terry, M. E. (1952). Rank analysis of incomplete block "
    "designs: I. The method of paired comparisons. Biometrika 39, 324–345.",
    "Demšar, 2006": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7, 1–30.",
    "Héberger, 2010": "Héberger, K. (2010). Sum of ranking differences compares methods or models fairly. "
    "TrAC Trends in Analytical Chemistry 29, 101–109. doi:10.1016/j.trac.2009.09.009",
    "Héberger and Kollár-Hunek, 2011": "Héberger, K. and Kollár-Hunek, K. (2011). Sum of ranking "
    "differences for method discrimination and its validation: comparison of ranks with random numbers. "
    "Journal of Chemometrics 25, 151–158. doi:10.1002/cem.1320",
    "Héberger and Rajkó, 2002": "Héberger, K. and Rajkó, R. (2002). Generalization of pair correlation "
    "method (PCM) for non-parametric variable selection. Journal of Chemometrics 16, 436–443.",
    "Higgins and Thompson, 2002": "Higgins, J. P. T. and Thompson, S. G. (2002). Quantifying heterogeneity "
    "in a meta-analysis. Statistics in Medicine 21, 1539–1558.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6, 65–70.",
    "Rácz et al., 2018": "Rácz, A., Gere, A., Bajusz, D. and Héberger, K. (2018). Is soft independent "
    "modeling of class analogies a reasonable choice for supervised pattern recognition? "
    "RSC Advances 8, 10–21. doi:10.1039/c7ra08901e",
}
_PAIR_TESTS = {
    "exact swap": "an exact permutation test that swaps the two methods' results within rows",
    "swap": "a Monte Carlo permutation test that swaps the two methods' results within rows",
    "jackknife": "a t test with a jackknife standard error",
    "Wilcoxon on fold values": "Wilcoxon's signed-rank test on the cross-validated values",
}


def methods_paragraph(result: Comparison) -> tuple[str, list[str]]:
    """The paragraph, and the sources that it cites."""
    settings, published = result.settings, result.settings["published"]
    routes = sorted(set(result.randomization["null_method"]) - {"exact"})
    null = f"computed by the {listing(routes, joint='or')} approximation" if routes else "computed exactly"
    if published:
        null = f"random numbers, whose distribution was {null}"
    else:
        null = f"random permutations of its own ranks, whose distribution was {null}"
        null += ", with the method left out of the reference" * tested_without_itself(result)
    weights = [f"{name} {weight:g}" for name, weight in settings.get("weights", {}).items() if weight != 1]
    weighted = f" (weights: {listing(weights, len(weights))}; otherwise 1)" if weights else ""
    adjustment = "without adjustment" if published else "with Holm's adjustment for all pairs (Holm, 1979)"
    gpcm = (
        "the conditional exact test, unadjusted" if published else "a jackknife test with Holm's adjustment"
    )
    pair_test = _PAIR_TESTS.get(settings["pair_test"], f"the {settings['pair_test']} test")
    seed = "" if settings["seed"] is None else f" and the random seed {settings['seed']}"
    sentences = [
        f"We compared {count(settings['methods'], 'method')} over {count(settings['rows'], 'row')} of results "
        f"({settings['direction']}) by the sum of ranking differences (SRD; Héberger, 2010), with "
        f"{settings['reference_description']}{weighted} as the reference and mean ranks for ties.",
        f"Each method's SRD was tested against that of {null} (after Héberger and Kollár-Hunek, 2011).",
        f"Differences in SRD were tested by {pair_test}, {adjustment}, "
        "and intervals came from a jackknife over the rows.",
        f"SRD was cross-validated ({settings['folds']}), and each method served once as the reference "
        "(COVAT; Rácz et al., 2018).",
        "Wins and losses were counted by the generalised pair correlation method "
        f"(GPCM; Héberger and Rajkó, 2002) and decided by {gpcm}.",
    ]
    if result.level:
        sentences.append(
            "The level of the scores was compared by mean ranks, Friedman's test and pairwise Wilcoxon "
            "signed-rank tests (Demšar, 2006) with Holm's adjustment" + " (Holm, 1979)" * published + "."
        )
    sentences.append(
        f"We used srdmeta {__version__}, with a significance level of {settings['alpha']:g}{seed}."
    )
    paragraph = " ".join(sentences)
    return paragraph, cited(paragraph)


def cited(text: str) -> list[str]:
    """The references for the citations in a text."""
    return [source for citation, source in SOURCES.items() if citation in text]
