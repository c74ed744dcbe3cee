"""A paragraph for a paper's methods section, true to the settings of the run."""

from .. import __version__
from ..analysis.compare import Comparison
from ..text import Advised, count, listing
from .terms import adjustment_name, margin_text, pair_test_name, row_noun
from .wording import tested_without_itself

SOFTWARE = f"srdmeta {__version__} (The srdmeta authors)"
SOURCES = {
    "Benavoli et al., 2017": "Benavoli, A., Corani, G., Demšar, J. and Zaffalon, M. (2017). Time for a change: a "
    "tutorial for comparing multiple classifiers through Bayesian analysis. Journal of Machine Learning Research "
    "18(77), 1–36.",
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
    "Huynh and Feldt, 1976": "Huynh, H. and Feldt, L. S. (1976). Estimation of the Box correction for degrees "
    "of freedom from sample data in randomized block and split-plot designs. Journal of Educational "
    "Statistics 1, 69–82.",
    "Nadeau and Bengio, 2003": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281.",
    "Rácz et al., 2018": "Rácz, A., Gere, A., Bajusz, D. and Héberger, K. (2018). Is soft independent "
    "modeling of class analogies a reasonable choice for supervised pattern recognition? "
    "RSC Advances 8, 10–21. doi:10.1039/c7ra08901e",
    "Schuirmann, 1987": "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power "
    "approach for assessing the equivalence of average bioavailability. Journal of Pharmacokinetics and "
    "Biopharmaceutics 15, 657–680.",
    "Shaffer, 1986": "Shaffer, J. P. (1986). Modified sequentially rejective multiple test procedures. "
    "Journal of the American Statistical Association 81, 826–831.",
    f"srdmeta {__version__}": "The srdmeta authors. srdmeta: ranks methods from a table of results by the sum of "
    f"ranking differences, with calibrated tests. Computer software, version {__version__}.",
}
_PAIR_TESTS = {
    "exact swap": "an exact permutation test that swaps the two methods' results within rows",
    "swap": "a Monte Carlo permutation test that swaps the two methods' results within rows",
    "jackknife": "a t test with a jackknife standard error",
    "Wilcoxon on fold values": "Wilcoxon's signed-rank test on the cross-validated values",
}
_VERBS = ("Averaged", "Counted", "Left", "Read", "Scaled", "Took", "Used")
_CLOSEST_RULE = (
    "in two-sided tests or, unless it passed them all, in one-sided tests at the significance level divided by the "
    "number of its rivals"
)
_CITATIONS = {"Holm's": " (Holm, 1979)", "Shaffer's": " (Shaffer, 1986)", "Nemenyi's": " (Demšar, 2006)"}


def methods_paragraph(result: Comparison, *, all_pairs: bool = True) -> tuple[str, list[str]]:
    """The text, in a part each for the data, the scores and SRD; and the sources that it cites."""
    settings = result.settings
    # The notes are the record of every result that was left out, filled in, averaged or scaled.
    data = [_data(result), *map(_sentence, result.notes)]
    for metric, part in result.metrics.items():
        data += [f"For {metric} alone: {_sentence(note)}" for note in own_notes(part, result)]
    if result.metrics:
        data.append("Each metric was also analysed alone, without adjustment for the number of metrics.")
    seed = "" if settings["seed"] is None else f" and the random seed {settings['seed']}"
    data.append(f"We used {SOFTWARE}, with a significance level of {settings['alpha']:g}{seed}.")
    level = _level(result) if result.level else []
    pattern = [f"SRD was not computed. {result.no_srd}"] if result.no_srd else _pattern(result, all_pairs)
    paragraph = "\n\n".join(" ".join(part) for part in (data, level, pattern) if part)
    return paragraph, cited(paragraph)


def cited(text: str) -> list[str]:
    """The references for the citations in a text."""
    return [source for citation, source in SOURCES.items() if citation in text]


def own_notes(part: Comparison, whole: Comparison) -> list[str]:
    """The notes on one metric that those on the whole table do not hold."""
    return [note for note in part.notes if note not in whole.notes]


def _sentence(note: str) -> str:
    """A note says "Left out 3 rows", and may end in advice to the user. A paper says "We left out 3 rows"."""
    note = note.fact if isinstance(note, Advised) else note
    first = note.split(" ", 1)[0]
    return f"We {note[0].lower()}{note[1:]}" if first in _VERBS else note


def _data(result: Comparison) -> str:
    settings = result.settings
    rows = f"{settings['rows']:,} {row_noun(result)}"
    if settings["rows_are"] == "splits":
        share = (
            f", each testing on {100 * settings['test_size']:.3g}% of the data"
            if settings["test_size"]
            else ""
        )
        rows += f" of {count(settings['data_sets'], 'data set')}{share}"
    else:
        rows += (
            " from one data set" if settings["rows_are"] == "merits" else " of results, taken as independent"
        )
    direction = settings["direction"]
    if "lower_in" in settings and len(names := settings["lower_in"]) > 6:  # `direction` names only six
        direction = f"lower is better in {listing(names, len(names))}, higher elsewhere"
    return f"We compared {count(settings['methods'], 'method')} over {rows} ({direction})."


def _level(result: Comparison) -> list[str]:
    assert result.level
    settings, gaps = result.settings, "elo" in result.level.places
    order = (
        "Bradley-Terry strength (Bradley and Terry, 1952), shown as Elo"
        if gaps
        else "mean rank (Demšar, 2006)"
    )
    relative = settings["difference"] == "relative"
    sentences = [f"Methods were ordered by {order}."]
    if relative:
        sentences.append(
            "Differences between scores were relative to their size, so that no row's unit matters."
        )
    if not settings["tested"]:
        return [
            *sentences,
            "Such rows allow no test of which method scores better, so scores were only described.",
        ]
    if settings["rows_are"] == "splits":
        test = f"{settings['level_test']} (after Nadeau and Bengio, 2003), which also gave the intervals"
    else:
        test = f"{settings['level_test']}, with the Hodges-Lehmann estimate and interval of the difference"
    sentences += [
        f"Pairs of methods were compared by {test}.",
        "A method was called best if it beat every other one in two-sided tests; otherwise a method was ruled out "
        "if another beat it in a one-sided test, at the significance level divided by the number of its rivals.",
        f"Decisions on all pairs came from {_decided(result, all_pairs=True)}.",
    ]
    if settings["control"] is not None:
        sentences.append(
            f"The control, {settings['control']}, was compared with each rival by {_decided(result, all_pairs=False)}."
        )
    if settings["margin"] is not None:
        bayesian = "correlated t" if settings["rows_are"] == "splits" else "signed-rank"
        sentences.append(
            f"Practical equivalence within ±{margin_text(result)} was decided by two one-sided tests (Schuirmann, "
            f"1987), and probabilities came from the Bayesian {bayesian} test (Benavoli et al., 2017)."
        )
    return sentences


def _decided(result: Comparison, all_pairs: bool) -> str:
    if (adjustment := adjustment_name(result, all_pairs=all_pairs)) is None:
        return f"{pair_test_name(result)} without adjustment"
    return f"{pair_test_name(result)} with {adjustment}{_CITATIONS.get(adjustment.split()[0], '')}"


def _pattern(result: Comparison, all_pairs: bool) -> list[str]:
    settings, published = result.settings, result.settings["published"]
    routes = sorted(set(result.randomization["null_method"]) - {"exact"})
    computed = f"by the {listing(routes, joint='or')} approximation" if routes else "exactly"
    random = "random numbers" if published else "random permutations of its own ranks"
    without = ", with the method left out of the reference" if tested_without_itself(result) else ""
    weights = [f"{name} {weight:g}" for name, weight in settings.get("weights", {}).items() if weight != 1]
    weighted = f" (weights: {listing(weights, len(weights))}; otherwise 1)" if weights else ""
    covat = ", and each method served once as the reference (COVAT; Rácz et al., 2018)" if all_pairs else ""
    sentences = [
        "The order in which each method puts the rows was compared with that of a reference, "
        f"{settings['reference_description']}{weighted}, by the sum of ranking differences (SRD; Héberger, 2010), "
        "with mean ranks for ties.",
        f"Each method's SRD was placed among that of {random}, whose distribution was computed {computed}{without} "
        "(after Héberger and Kollár-Hunek, 2011).",
        f"SRD was cross-validated ({settings['folds']}){covat}.",
    ]
    if settings["extremes"]:
        sentences.append(
            "The best and the worst score of each row were added to these figures as the columns Best and Worst; "
            "they took no part in any test."
        )
    if not settings["pattern_tested"]:
        return [*sentences, "Differences in SRD were not tested, as the rows are not independent."]
    intervals = (
        ", and intervals came from a jackknife over the rows" if settings["rows_are"] == "datasets" else ""
    )
    rule = (
        "without adjustment"
        if published
        else "by the rule for the best method"
        if result.level
        else _CLOSEST_RULE
    )
    sentences.append(
        f"Differences in SRD were tested by {_PAIR_TESTS[settings['pair_test']]}{intervals}. "
        f"The closest method was tested against each other one {rule}."
    )
    if not all_pairs:
        return sentences
    adjustment = "were not adjusted either" if published else "had Holm's adjustment (Holm, 1979)"
    gpcm = (
        "the conditional exact test, unadjusted" if published else "a jackknife test with Holm's adjustment"
    )
    return [
        *sentences,
        f"Decisions on all pairs {adjustment}.",
        "Wins and losses in ordering the rows were counted by the generalised pair correlation method "
        f"(GPCM; Héberger and Rajkó, 2002) and decided by {gpcm}.",
    ]
