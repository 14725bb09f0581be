"""Plots in black and white, as SVG that serves both the page and the PDF."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import wraps
from typing import Any

import numpy as np

from knownscore.model.columns import Columns
from knownscore.render.document import Shape

DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.5)))
CLEAR = {"fc": "w", "lw": 0, "pad": 0}  # behind text that a line would cross
MOST_BARS = 60
PHONE_WIDTH = 250  # in points. A screen 320 px wide then shows 10 pt at over 12 px.
LOW = 0.65  # of the usual height
STYLE = {
    "font.family": "STIXGeneral",
    "font.size": 10,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "svg.hashsalt": "knownscore",  # the same ids, and so the same file, every time
}


def _import_matplotlib() -> None:
    """Import Matplotlib, late as it is slow, and without MPLBACKEND, which it might refuse."""
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:  # we need none, but a notebook's own plots do
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend


def _plot(
    width: float, height: float, phone_height: float | None = None
) -> Callable[[Callable[..., None]], Callable[..., str]]:
    """Turn a function that draws on axes into one that gives SVG. Sizes are in points."""
    sizes = {
        "page": (width, height),
        "low": (width, LOW * height),
        "phone": (PHONE_WIDTH, phone_height or height),
    }

    def decorate(draw: Callable[..., None]) -> Callable[..., str]:
        @wraps(draw)
        def svg(*args: Any, shape: Shape = "page") -> str:
            _import_matplotlib()
            from matplotlib import style
            from matplotlib.figure import Figure

            with style.context(["default", STYLE]):
                across, down = sizes[shape]
                figure = Figure((across / 72, down / 72), layout="constrained")
                draw(figure.add_subplot(), *args)
                text = io.StringIO()
                figure.savefig(
                    text,
                    format="svg",
                    metadata=dict.fromkeys(("Date", "Creator", "Type", "Format")),
                )
            return text.getvalue()[text.getvalue().index("<svg") :]

        return svg

    return decorate


def _is_for_phone(axes: Any) -> bool:
    return bool(round(72 * axes.figure.get_figwidth()) == PHONE_WIDTH)


@_plot(480, 430, phone_height=300)
def curves(axes: Any, tests: Sequence[tuple[int, str, Sequence[str]]]) -> None:
    lengths = sorted({n for n, _, _ in tests}, reverse=True)
    kinds = list(dict.fromkeys(kind for _, kind, _ in tests))
    for n, kind, known in tests:
        right, share = np.linspace(0, 1, n + 1), np.array(known, float) / n
        label = f"{n} items" if kind == kinds[0] else None
        axes.plot(right, share, color="k", ls=DASHES[lengths.index(n)], lw=0.7, label=label)
        if n == lengths[0]:
            # The curves run too close for labels between them, so a line leads to each bundle.
            place = kinds.index(kind)
            height = 0.24 + 0.13 * (place or 1)
            point = (np.interp(height, share, right), height)
            beside = (height - 0.03, height) if place else (point[0] + 0.07, height)
            leader = {"arrowstyle": "-|>", "lw": 0.5, "color": "k", "shrinkB": 0}
            side = "right" if place else "left"
            axes.annotate(kind, point, beside, va="center", ha=side, arrowprops=leader)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Share of items right", ylabel="Share of items known")
    axes.legend(loc="upper left")


@_plot(175, 118)
def card(axes: Any, columns: Columns, standard: Fraction | None) -> None:
    step = len(columns["n_correct"]) // 400 + 1
    right, known, low, high, classical = (
        np.array([*columns[name][:-1:step], columns[name][-1]], float)
        for name in ("n_correct", "known", "known_low", "known_high", "formula_score")
    )
    axes.fill_between(right, low, high, color="0.86", lw=0)
    axes.plot(right, known, color="k", label="known")
    axes.plot(right, classical, color="k", lw=0.6, ls=DASHES[1], label="classical")
    if standard is not None:
        axes.axhline(float(standard), color="k", lw=0.6, ls=DASHES[3], label="standard")
    axes.set(xlim=(0, right[-1]), ylim=(0, right[-1]))
    axes.set_xlabel("Right", fontsize=9, labelpad=1)
    axes.set_ylabel("Known", fontsize=9, labelpad=1)
    axes.locator_params(integer=True, nbins=5, steps=[1, 2, 5, 10])
    axes.tick_params(labelsize=9, length=2, pad=2)
    axes.legend(
        fontsize=9,
        handlelength=1.5,
        borderpad=0,
        borderaxespad=0.3,
        labelspacing=0.1,
        frameon=True,
        edgecolor="none",
        loc="upper left",
    )


def _bars(
    axes: Any, steps: int, maximum: float, label: str, edge: int | None = None
) -> tuple[Any, Any]:
    """Each bar's first step, and the bars' edges. Many steps are gathered into fewer bars."""
    gather = -(-(steps + 1) // MOST_BARS)
    # From the pass mark outward, or else from the top down: a short bar falls where few score.
    starts = np.unique(
        np.append(np.arange((steps + 1 if edge is None else edge) % gather, steps + 1, gather), 0)
    )
    edges = (np.append(starts, steps + 1) - 0.5) * maximum / steps
    axes.set(xlim=(edges[0], edges[-1]), xlabel=label, ylabel="Examinees")
    axes.locator_params(integer=True, nbins="auto", steps=[1, 2, 5, 10])
    return starts, edges


def _legend_above(axes: Any, columns: int, **style: float) -> None:
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, **style)


@_plot(480, 150)
def histogram(
    axes: Any, counts: Any, passing: Any, mark: int | None, maximum: float, label: str
) -> None:
    starts, edges = _bars(axes, len(counts) - 1, maximum, label, mark)
    bars = {"x": edges[:-1], "width": np.diff(edges), "align": "edge", "ec": "w", "lw": 0.5}
    axes.bar(height=np.add.reduceat(counts, starts), color="0.8", label="failed", **bars)
    if passing is not None:
        axes.bar(height=np.add.reduceat(passing, starts), color="0.35", label="passed", **bars)
        if mark is not None:
            axes.axvline(mark - 0.5, color="k", lw=1.4, label=f"pass mark: {mark}")
        _legend_above(axes, 3, borderaxespad=0, handlelength=1, handletextpad=0.4, columnspacing=1)


@_plot(480, 180, phone_height=240)
def distribution(
    axes: Any, counts: Any, fits: Sequence[tuple[str, Any]], maximum: float, label: str
) -> None:
    """The histogram, under each fit's expected counts."""
    starts, edges = _bars(axes, len(counts) - 1, maximum, label)
    middles = (edges[1:] + edges[:-1]) / 2
    axes.bar(middles, np.add.reduceat(counts, starts), np.diff(edges), color="0.84", ec="w", lw=0.5)
    for (name, chances), dashes in zip(fits, DASHES, strict=False):
        expected = np.add.reduceat(chances, starts) * counts.sum()
        axes.plot(middles, expected, color="k", ls=dashes, label=name)
    if fits:
        _legend_above(axes, 1 if _is_for_phone(axes) else 4, borderaxespad=0.2)


def differences(
    rows: Sequence[tuple[str, float, float, float]], label: str, shape: Shape = "page"
) -> str:
    """Each difference with its interval, against a line at zero."""

    @_plot(480, 50 + 17 * len(rows), phone_height=50 + 32 * len(rows))
    def draw(axes: Any) -> None:
        names, values, lows, highs = zip(*rows, strict=True)
        places = range(len(rows))
        axes.axvline(0, color="0.4", lw=0.6, ls=DASHES[1])
        axes.hlines(places, lows, highs, color="k", lw=1.2)
        axes.plot(values, places, "o", color="k", ms=4)
        if _is_for_phone(axes):  # Names go over their lines, as there is no room beside them.
            axes.set_yticks([])
            for place, name in zip(places, names, strict=True):
                axes.text(0, place - 0.2, name, transform=axes.get_yaxis_transform(), bbox=CLEAR)
        else:
            axes.set_yticks(places, names)
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=label)
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)

    return draw(shape=shape)


@_plot(480, 160, phone_height=200)
def items(axes: Any, points: Sequence[tuple[str, float, float, bool]]) -> None:
    axes.axhline(0, color="0.4", lw=0.6, ls=DASHES[1])
    for is_suspect, marker in ((False, "o"), (True, "x")):
        chosen = [point for point in points if point[3] == is_suspect]
        axes.plot(
            [p[1] for p in chosen], [p[2] for p in chosen], marker, color="k", ms=4.5, clip_on=False
        )
    line = np.ptp([0, *(point[2] for point in points)]) / 12  # about one line of text
    reach = 0.2 if _is_for_phone(axes) else 0.1  # about the length of a name
    labelled: list[tuple[float, float]] = []
    for name, share, correlation, _ in sorted(points, key=lambda point: point[2]):
        # A name that would overprint a point or another name is left to the table.
        is_covered = any(
            0 < x - share < reach and abs(correlation - y) < line / 2 for _, x, y, _ in points
        )
        if (
            name
            and not is_covered
            and all(abs(share - x) > reach or abs(correlation - y) > line for x, y in labelled)
        ):
            labelled.append((share, correlation))
            axes.annotate(
                name, (share, correlation), (5, 0), textcoords="offset points", va="center"
            )
    axes.margins(y=0.15)
    axes.set(xlim=(0, 1), xlabel="Share right", ylabel="Correlation with the rest")


def risks(
    panels: Sequence[tuple[str, dict[int, float], Sequence[int]]],
    allowed: float,
    shape: Shape = "page",
) -> str:
    """A panel for each kind of item: its title, the risk at each length, and lengths to ring."""
    return _plot(480, 270, phone_height=150 * len(panels))(_risks)(panels, allowed, shape=shape)


def _risks(
    axes: Any, panels: Sequence[tuple[str, dict[int, float], Sequence[int]]], allowed: float
) -> None:
    figure, across = axes.figure, 1 if _is_for_phone(axes) else min(len(panels), 2)
    axes.remove()
    for place, (title, risk, ringed) in enumerate(panels):
        panel = figure.add_subplot(-(-len(panels) // across), across, place + 1)
        fills = ["k" if each <= allowed else "w" for each in risk.values()]
        panel.axhline(allowed, color="k", lw=0.6, ls=DASHES[1])
        panel.scatter(list(risk), list(risk.values()), s=6, c=fills, ec="k", lw=0.4)
        panel.scatter(ringed, [risk[n] for n in ringed], s=55, fc="none", ec="k", lw=0.9)
        panel.set_title(title, fontsize=10, loc="left")
        panel.set(xlabel="Items", ylabel="Risk", ylim=(0, None))
        panel.xaxis.get_major_locator().set_params(integer=True, steps=[1, 2, 5, 10])
        panel.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
