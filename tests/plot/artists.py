"""Reading values back from what a figure drew."""

import numpy as np
from matplotlib.colors import to_hex


def artist(ax, gid):
    return next((child for child in ax.get_children() if child.get_gid() == gid), None)


def named(labels, side):
    """Each tick's name, by the row or column that it stands at."""
    return {int(label.get_position()[side]): label.get_text() for label in labels}


def cells(ax):
    """The colour and the number of each cell, by the names beside and under it."""
    mesh = ax.collections[0]
    rows, columns = named(ax.get_yticklabels(), 1), named(ax.get_xticklabels(), 0)
    for (i, j), value in np.ndenumerate(mesh.get_array()):
        x, y = mesh.get_coordinates()[i, j]
        yield rows[int(y)], columns[int(x)], value, to_hex(mesh.to_rgba(value))


def key(ax):
    legend = ax.get_legend()
    return {
        text.get_text(): handle
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
    }


def pointed_at(ax):
    """For each name, the point at the far end of its line, and whether it shares that line."""
    lines, ends = (artist(ax, gid).get_segments() for gid in ("leaders", "leader ends"))
    reaches = [(bracket[0, 1], bracket[-1, 1]) for bracket in artist(ax, "brackets").get_segments()]
    for name in (text for text in ax.texts if not text.get_parse_math()):
        y = name.get_position()[1]
        low, high = next((reach for reach in reaches if reach[0] < y < reach[1]), (y, y))
        (line,) = (line for line, end in zip(lines, ends, strict=True) if low <= end[-1, 1] <= high)
        yield name.get_text(), ax.transLimits.inverted().transform(line[0]), low < high


def unseparated(pairs):
    return {frozenset(pair) for pair in pairs.loc[~pairs["separated"], ["a", "b"]].to_numpy()}


def note(ax):
    legend = ax.get_legend()
    return legend.get_title().get_text().replace("\n", " ") if legend else ""


def words(ax):
    """All that a figure says in its key, notes and axis titles."""
    return " ".join([*(key(ax) if ax.get_legend() else []), note(ax), ax.get_xlabel(), ax.get_ylabel()])
