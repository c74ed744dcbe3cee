"""What a comparison's settings are called on the page, in captions and in the methods paragraph."""

from ..analysis.compare import Comparison

MEAN_RANK = "In each row the best score gets rank 1, the next rank 2, and so on. This is a method's average."
ELO = (
    "A method's strength, from its wins in the rows that it shares with each rival. "
    "A lead of 100 means winning about 64% of them."
)
_ROWS = {"datasets": "rows", "splits": "splits", "merits": "figures of merit"}
_ADJUSTMENTS = {
    "holm": "Holm's adjustment",
    "shaffer": "Shaffer's adjustment",
    "nemenyi": "Nemenyi's adjustment",
}


def row_noun(result: Comparison) -> str:
    """In the plural. Independent rows may be data sets, samples or anything else."""
    return _ROWS[result.settings["rows_are"]]


def confidence(result: Comparison) -> str:
    return f"{100 - 100 * result.settings['alpha']:g}%"


def pair_test_name(result: Comparison) -> str:
    """The test behind `level.pairs`. Nemenyi's procedure brings one of its own."""
    return (
        "a z test on the mean ranks"
        if result.settings["adjustment"] == "nemenyi"
        else result.settings["level_test"]
    )


def adjustment_name(result: Comparison, *, all_pairs: bool = True) -> str | None:
    """None where p-values are not adjusted. Two adjustments exist for all pairs only."""
    adjustment = result.settings["adjustment"]
    if not all_pairs and adjustment in ("shaffer", "nemenyi"):
        return "Holm's adjustment" if adjustment == "shaffer" else "Bonferroni's adjustment"
    return _ADJUSTMENTS.get(adjustment)


def difference_unit(result: Comparison) -> tuple[int, str]:
    """What to multiply a difference by, and the sign to put after it. Relative ones are shown in percent."""
    return (100, "%") if result.settings["difference"] == "relative" else (1, "")


def margin_text(result: Comparison) -> str:
    factor, unit = difference_unit(result)
    return f"{factor * result.settings['margin']:g}{unit}"


def difference_name(result: Comparison) -> str:
    """What the `difference` of two methods estimates, in which unit, and which sign is better."""
    assert result.level
    settings = result.settings
    kind = "mean" if settings["rows_are"] == "splits" else "typical"
    if settings["difference"] == "relative":
        unit = "in percent of the mean of the two scores"
    elif result.metrics:
        unit = "in the mean of the standardised metrics"
    else:
        unit = (
            "in the unit of the scores"
            if result.level.settings["row_scaling"] == "none"
            else "in the scaled scores"
        )
    if settings["higher_is_better"] is None:
        unit += " and with its sign turned in the rows where lower is better"
    better = "negative" if settings["higher_is_better"] is False else "positive"
    return f"the {kind} difference {unit}; {better} favours the first method"
