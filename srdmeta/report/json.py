"""A comparison as strict JSON."""

import json
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from .. import __version__
from ..analysis.compare import Comparison
from .rows import text_rows

FORMAT = 1


def document(result: Comparison, *, all_pairs: bool = True) -> dict[str, Any]:
    """All results, with tables as DataFrames. What a result lacks is None.

    Without `all_pairs`, so is all that needs every pair of methods, and the methods have no letters.
    """
    level = result.level
    overall = ("friedman", "friedman_uncorrected", "iman_davenport")
    found: dict[str, Any] = _answer(result, all_pairs) | {
        "pairs": None,
        "null": None,
        "level": level
        and {name: getattr(level, name)._asdict() for name in overall}
        | {"critical_difference": level.critical_difference, "pairs": level.pairs if all_pairs else None},
        "cross_validation": None,
        "covat": None,
        "gpcm": None,
        "metrics": {name: _answer(part, all_pairs) for name, part in result.metrics.items()},
    }
    if all_pairs:
        covat = result.covat.matrix
        found["covat"] = {"names": list(map(str, covat.index)), "matrix": covat.to_numpy()}
    if not result.no_srd:
        null, validation = result.null, result.cross_validation
        details = result.randomization[["srd_tested", "pvalue_reversed", "null_method"]]
        moments = {"method": null.method, "mean": null.mean, "std": null.std, "max_srd": null.max_srd}
        folds = {str(name): column.to_numpy() for name, column in validation.folds.items()}
        found |= {
            "methods": found["methods"].join(details, on="name"),
            "null": moments | null.landmarks.to_dict(),
            "cross_validation": {"folds": folds, "tests": validation.tests if all_pairs else None},
        }
        if all_pairs:
            gpcm = {"methods": result.gpcm.ranking.reset_index(names="name"), "pairs": result.gpcm.pairs}
            found |= {"pairs": result.pairs, "gpcm": gpcm}
    return {"format": FORMAT, "version": __version__} | found


def _answer(result: Comparison, all_pairs: bool) -> dict[str, Any]:
    control = result.control
    return {
        "settings": result.settings
        | {"control": None if control is None else str(result.settings["control"])},
        "notes": result.notes,
        "verdict": result.verdict,
        "best": None if result.best is None else str(result.best),
        "contenders": list(map(str, result.contenders)),
        "closest": list(map(str, result.closest)),
        "methods": (result.ranking if all_pairs else result.standings).reset_index(names="name"),
        "control": None if control is None else control.reset_index(names="name"),
    }


def pieces(value: Any) -> Iterator[str]:
    """Strict JSON, piece by piece. A DataFrame becomes a list of records.

    Names are always strings. A number that is undefined or infinite is null.
    """
    if isinstance(value, pd.DataFrame):
        record = "{" + ", ".join(f'"{name}": %s' for name in value.columns) + "}"
        writers: list[Callable] = [_name if name in ("name", "a", "b") else _text for name in value.columns]
        yield "["
        for at, rows in enumerate(text_rows(value, writers, "null")):
            yield (", " if at else "") + ", ".join(record % row for row in rows)
        yield "]"
    elif isinstance(value, dict):
        yield "{"
        for at, (key, part) in enumerate(value.items()):
            yield (", " if at else "") + f"{_name(key)}: "
            yield from pieces(part)
        yield "}"
    elif isinstance(value, np.ndarray):
        yield _text(np.where(np.isfinite(value), value.astype(object), np.array(None)).tolist())
    else:
        yield _text(value)


def _name(name: object) -> str:
    return json.dumps(str(name))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return float.__repr__(value) if math.isfinite(value) else "null"
    return json.dumps(value, allow_nan=False, default=np.generic.item)
