"""Figures as files, with text that stays editable and bytes that repeat from run to run."""

import io
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from ..errors import InputError
from ..files import staged

EDGE = 4.0  # points around a figure
DPI = 600  # what journals ask of line art
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
FORMATS = tuple(_METADATA)
_EDITABLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "srdmeta",
    "pdf.fonttype": 42,
    "text.hinting": "no_hinting",
}

_settings_lock = threading.RLock()  # matplotlib's settings are shared by all threads
_for_files: ContextVar[bool] = ContextVar("for_files", default=False)


class JournalFigure(Figure):
    """A figure whose own `savefig` keeps text editable, whatever the global settings are."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with _settings_lock, mpl.rc_context(_EDITABLE):
            super().savefig(*args, **options)


class _RoundedLayout(ConstrainedLayoutEngine):
    """Constrained layout without the solver's last digits, which would change a file from run to run."""

    def execute(self, figure: Figure) -> None:
        super().execute(figure)
        for ax in figure.axes:
            if ax.get_in_layout():
                ax.set_position(Bbox(ax.get_position(original=True).get_points().round(5)))
                ax.set_in_layout(True)


def new_figure(width: float, height: float) -> Figure:
    """A figure of this size in points, with constrained layout. Pyplot shows it unless it is `for_files`."""
    layout = _RoundedLayout(w_pad=EDGE / 72, h_pad=EDGE / 72)
    options: dict[str, Any] = {"figsize": (width / 72, height / 72), "dpi": 144, "layout": layout}
    if _for_files.get():
        return JournalFigure(**options)
    import matplotlib.pyplot as plt

    return plt.figure(FigureClass=JournalFigure, **options)


@contextmanager
def for_files() -> Iterator[None]:
    """Draw without pyplot, and in matplotlib's default style, so that files are the same for every user."""
    token = _for_files.set(True)
    try:
        with _settings_lock, mpl.rc_context(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")  # `fonts_for` says so once
            mpl.rcdefaults()
            yield
    finally:
        _for_files.reset(token)


def file_format(path: str | Path) -> str:
    """png, svg or pdf, by the ending of the name."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise InputError(f"The name of a figure must end in .png, .svg or .pdf; got {path}.")
    return kind


def write(ax: Axes, path: Path, dpi: float = DPI) -> None:
    """Write the whole figure that holds `ax` straight to `path`."""
    kind, drawn = file_format(path), io.BytesIO()  # matplotlib's PDF writer crashes on a full disk
    figure = ax.figure.figure
    with _settings_lock, mpl.rc_context(_EDITABLE):
        if _for_files.get() and (layout := figure.get_layout_engine()):
            layout.execute(figure)  # once for all formats; otherwise each would draw the figure twice
            figure.set_layout_engine(None)
        figure.savefig(drawn, format=kind, dpi=dpi, metadata=_METADATA[kind])
    path.write_bytes(drawn.getvalue())


def save(ax: Axes, path: str | Path, *, dpi: float = DPI, inputs: Iterable[str | Path] = ()) -> Path:
    """Write the figure that holds `ax` as PNG, SVG or PDF.

    Text stays editable, the file holds no date, and a failure leaves an earlier file whole.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Any axes of the figure, which may be your own.
    path : str or Path
        Its ending gives the format. Missing folders are made.
    dpi : float, default 600
        For PNG, and for images within the other formats.
    inputs : iterable of paths
        Files that must not be overwritten.

    Returns
    -------
    Path

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(Figure().subplots(), Path(folder, "empty.svg")).name
    'empty.svg'
    """
    path = Path(path).expanduser()
    file_format(path)
    with staged(path.parent, inputs) as scratch:
        write(ax, scratch / path.name, dpi)
    return path
