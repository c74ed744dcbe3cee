"""What all results share: how they print, and their table of pairs."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betainc, stdtr

from ..errors import InputError
from ..kernels.threads import run_in_threads
from ..text import count, printable

SEED = 0  # the default `rng`, so that a run repeats


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """`settings` says how the result was made; `notes`, what was left out or inferred."""

    settings: dict[str, Any]
    notes: list[str]

    def _summary(self) -> tuple[str, pd.DataFrame]:
        """A headline and the main table."""
        raise NotImplementedError

    def _footer(self) -> list[str]:
        return [describe(self.settings), *(f"Note: {note}" for note in self.notes)]

    def __repr__(self) -> str:
        headline, frame = self._summary()
        with pd.option_context("display.float_format", _figure):
            return printable("\n".join([headline, "", repr(frame), "", *self._footer()]))

    def _repr_html_(self) -> str:
        headline, frame = self._summary()
        table = frame.to_html(float_format=_figure, max_rows=60, max_cols=20, border=0)
        footer = "<br>".join(map(escape, self._footer()))
        # The classes keep Jupyter from typesetting names that contain $.
        body = f"<p><b>{escape(headline)}</b></p>{table}<p>{footer}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _figure(number: float) -> str:
    return f"{number:.3g}" if abs(number) < 1 else f"{number:.2f}"


def describe(settings: dict[str, Any]) -> str:
    """What was read, the reference and the mode."""
    methods, rows = (_first(settings[f"first_{name}"], settings[name]) for name in ("methods", "rows"))
    kind = {"datasets": "row", "splits": "split", "merits": "figure"}[settings["rows_are"]]
    size = count(settings["rows"], kind) + (" of merit" if kind == "figure" else "")
    text = f"{count(settings['methods'], 'method')} ({methods}) on {size} ({rows}); {settings['direction']}."
    if settings["rows_are"] == "splits" and settings["test_size"]:
        text += f" Each split tests on {100 * settings['test_size']:.3g}% of the data."
    if "reference_description" in settings:
        text += f" Reference: {settings['reference_description']}."
    if "mode" in settings and (settings["published"] or settings.get("tested", True)):
        text += f" Decided by {settings['mode_description']} at alpha = {settings['alpha']:g}."
    return text


def _first(names: list[str], total: int) -> str:
    shown = [name if len(name) <= 30 else f"{name[:27]}..." for name in names]
    return ", ".join(shown if total <= len(names) else [*shown, "..."])


def decision_settings(alpha: float, published: bool) -> dict[str, Any]:
    """Check `alpha`, and record which mode decides."""
    if not 0 < alpha < 1:
        raise InputError(f"alpha must be between 0 and 1, such as 0.05; got {alpha!r}.")
    if published:
        mode, description = (
            "published",
            "the published tests of Rácz et al. (2018), which raise false alarms,",
        )
    else:
        mode, description = "calibrated", "calibrated tests"
    return {"alpha": alpha, "published": published, "mode": mode, "mode_description": description}


def seed_of(rng: Any) -> int:
    """One number for a seed or a generator, so that parts which are read later do not depend on when."""
    return int(rng if isinstance(rng, int | np.integer) else np.random.default_rng(rng).integers(1 << 62))


def square(m: int, above: np.ndarray, below: np.ndarray | None = None) -> np.ndarray:
    """Lay values by pair out as a matrix, mirrored unless `below` is given."""
    matrix = np.zeros((m, m), above.dtype)
    upper = ~np.tri(m, dtype=bool)
    matrix[upper] = above
    matrix.T[upper] = above if below is None else below
    return matrix


def t_test(mean: np.ndarray, error: np.ndarray, freedom: Any) -> tuple[np.ndarray, np.ndarray]:
    """Student's t and its two-sided p-value. No difference gives p = 1, even with no scatter."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(mean == 0, 0.0, mean / error)
    tails, freedom = -np.abs(t), np.broadcast_to(freedom, t.shape)
    run_in_threads(
        lambda i, j: stdtr(freedom[i:j], tails[i:j], out=tails[i:j]), len(tails), 2e-7 * len(tails)
    )
    return t, 2 * tails


def sign_test(plus: np.ndarray, minus: np.ndarray) -> np.ndarray:
    """The exact two-sided binomial test of one half."""
    more, fewer = np.maximum(plus, minus), np.minimum(plus, minus)
    return np.where(more - fewer <= 1, 1.0, 2 * betainc(np.maximum(more, 1), fewer + 1, 0.5))
