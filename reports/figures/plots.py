"""Each kind of figure, drawn into one panel."""

from collections.abc import Callable
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from analysis.speedups import thresholds
from cipherbench.base.units import format_number
from reports.figures import style
from reports.figures.panels import Numbers, Panel

#: Changes beyond this get an axis that is linear within 100%, and logarithmic outside.
_WIDE_PERCENT = 500
#: How far beyond the values a linear axis follows an interval, in spans of the values.
_INTERVAL_REACH = 1.5
#: The longest that a slanted tick may be, in ems.
_SLANTED_EMS = 13
_RULE: dict[str, Any] = {"color": "0.3", "linewidth": 0.7, "zorder": 1.5}


def _lines(axes: Axes, panel: Panel) -> None:
    rows = panel.grid.rows
    places = np.arange(len(rows.names), dtype=float)
    of_bytes = all(name.endswith("B") for name in rows.names)
    if of_bytes and all(isinstance(value, int) for value in rows.values):
        places = np.log2(np.array(rows.values, dtype=float))
    for index, (values, look) in enumerate(zip(panel.values, panel.looks, strict=True)):
        known = ~np.isnan(values)
        axes.errorbar(
            places[known],
            values[known],
            yerr=panel.errors(index)[:, known] if known.any() else None,
            color=look.colour,
            linestyle=look.dash,
            linewidth=1.2,
            elinewidth=0.7,
            marker=look.marker,
            markersize=4,
            markerfacecolor="white" if panel.is_forecast(index) else look.colour,
        )
    margin = max(0.04 * float(np.ptp(places)), 0.3)
    axes.set_xlim(places.min() - margin, places.max() + margin)
    _label_x(axes, panel, places, rows.names)
    _label_values(axes, panel)
    _mark_missing(axes, panel, places[panel.empty_places])


def _bars(axes: Axes, panel: Panel, stacked: bool = False) -> None:
    names = panel.grid.rows.names
    count = len(panel.readings)
    places = np.arange(len(names), dtype=float)
    width = 0.6 if stacked or count == 1 else 0.8 / count
    base = np.zeros(len(names))
    for index, (values, look) in enumerate(zip(panel.values, panel.looks, strict=True)):
        at = places if stacked else places + (index - (count - 1) / 2) * width
        bottom = base.copy() if stacked else None
        paint: dict[str, Any] = {"color": look.colour, "linewidth": 0.5}
        if panel.is_forecast(index):
            paint = {"color": "white", "edgecolor": look.colour, "linewidth": 1}
        axes.bar(at, values, width, bottom, hatch=look.hatch, **paint)
        base += np.nan_to_num(values)
    for index, values in enumerate([] if stacked else panel.values):
        at = places + (index - (count - 1) / 2) * width
        axes.errorbar(
            at, values, yerr=panel.errors(index), fmt="none", ecolor="0.15", elinewidth=0.8
        )
        if width * panel.room / (len(names) + 0.2) > panel.settings.font_size:
            _mark_missing(axes, panel, at[np.isnan(values) & ~panel.empty_places])
    if axes.get_yscale() == "log":  # or the shortest bar would have no height
        axes.set_ylim(bottom=np.nanmin(panel.values) / 3)
    axes.set_xlim(-0.6, len(names) - 0.4)
    chosen = (
        [reading.chosen.removeprefix("grid ") for reading in panel.readings[0]]
        if count == 1
        else []
    )
    _label_x(axes, panel, places, names, chosen)
    _label_values(axes, panel)
    _mark_missing(axes, panel, places[panel.empty_places])
    axes.grid(visible=False, axis="x")


def _heatmap(axes: Axes, panel: Panel) -> None:
    grid = panel.grid
    values = panel.values.T
    labels = [["" if np.isnan(value) else format_number(value) for value in row] for row in values]
    rows = [panel.fitted(name, panel.room / 3) for name in grid.rows.names]
    room = 0.85 * panel.room - max(map(panel.width, rows))
    widest = max(panel.width(label) for row in labels for label in row)
    size = panel.settings.font_size * style.SMALL_TEXT_SCALE
    sns.heatmap(
        values,
        ax=axes,
        annot=np.array(labels),
        fmt="",
        annot_kws={"size": size * min(1, 0.9 * room / values.shape[1] / widest)},
        cmap="cividis",
        xticklabels=False,
        yticklabels=rows,
        cbar_kws={"label": panel.value_label},
    )
    _label_x(
        axes, panel, np.arange(0.5, values.shape[1], dtype=float), grid.columns.names, room=room
    )
    axes.set(xlabel=grid.columns.label, ylabel=grid.rows.label)
    axes.tick_params(axis="y", labelrotation=0)
    axes.grid(visible=False)


def _ratios(axes: Axes, panel: Panel) -> None:
    """Draws each row on its own line, so long names stay level. A band marks "no difference"."""
    names = panel.grid.rows.names
    places = np.arange(len(names), dtype=float)
    count = len(panel.readings)
    axes.set_xscale("log")
    for index, (values, look) in enumerate(zip(panel.values, panel.looks, strict=True)):
        at = places + (index - (count - 1) / 2) * 0.7 / count
        errors = panel.errors(index)
        axes.errorbar(
            values, at, xerr=errors, fmt=look.marker, color=look.colour, markersize=4, elinewidth=1
        )
    axes.axvspan(*thresholds(panel.grid.margin), color="0.92", linewidth=0, zorder=0)
    axes.axvline(1, **_RULE)
    axes.set_yticks(places, [panel.fitted(name, panel.room / 3) for name in names])
    axes.set_yticks(places[1:] - 0.5, minor=True)
    axes.grid(visible=False, axis="y")
    axes.grid(visible=True, axis="y", which="minor")
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel(panel.value_label)
    _log_ticks(axes.xaxis)


def _label_x(
    axes: Axes,
    panel: Panel,
    places: Numbers,
    names: list[str],
    below: list[str] | None = None,
    room: float | None = None,
) -> None:
    """Sets labels level if they fit, wrapped or not; else slanted, and thinned out if necessary."""
    order = np.argsort(places)
    gaps = np.diff(places[order]) * (room or panel.room) / abs(np.diff(axes.get_xlim())[0])
    em = panel.settings.font_size

    def fit(labels: list[str]) -> bool:
        widths = np.array([panel.width(label) for label in labels])[order]
        apart = (widths[1:] + widths[:-1]) / 2 + em / 2 <= gaps
        return bool(apart.all() and widths.max() <= panel.room)

    def joined(labels: list[str], by: str) -> list[str]:
        pairs = zip(labels, below or [""] * len(labels), strict=True)
        return [by.join(filter(None, pair)) for pair in pairs]

    plain = [" ".join(name.split()) for name in names]
    slot = max(gaps.min(initial=panel.room) - em / 2, 0)
    words = max(panel.width(word) for name in plain for word in name.split(" "))
    wrapped = [panel.fitted(name, max(slot, words)) for name in plain]
    if wrapped != plain and panel.grid.rows.axis == "size":  # wrap every size before its unit
        wrapped = [name.replace(" ", "\n") for name in plain]
    whole = [] if any(name.endswith("\u2026") for name in wrapped) else [wrapped]
    if level := next(filter(fit, (joined(labels, "\n") for labels in [plain, *whole])), None):
        axes.set_xticks(places, level)
    else:
        slanted = [panel.fitted(name, _SLANTED_EMS * em) for name in joined(plain, ", ")]
        needed = 1.35 * em * max(name.count("\n") + 1 for name in slanted)
        is_scale = all(isinstance(value, int) for value in panel.grid.rows.values)
        since = needed
        for index, gap in zip(order, [0, *gaps], strict=True):
            since += gap
            if since >= needed:
                since = 0
            elif is_scale:  # the reader can infer it from its neighbours
                slanted[index] = ""
        upright = not is_scale and gaps.min(initial=needed) < needed
        axes.set_xticks(places, slanted, rotation=90 if upright else 45, rotation_mode="anchor")
        for label in axes.get_xticklabels():
            label.set(ha="right", va="center" if upright else "top")
    axes.set_xlabel(panel.grid.rows.label)


def _label_values(axes: Axes, panel: Panel) -> None:
    unit = panel.readings[0][0].unit
    if axes.get_yscale() == "log":
        _log_ticks(axes.yaxis)
    elif unit.origin:  # a change, of either sign
        axes.axhline(0, **_RULE)
        if np.nanmax(np.abs(panel.values)) > _WIDE_PERCENT:
            axes.set_yscale("symlog", linthresh=100, linscale=1.5)
            low, high = axes.dataLim.intervaly
            low, high = min(1.3 * low, -10), max(1.3 * high, 10)
            steps = (1, 3) if max(-low, high) < 10**4 else (1,)
            outer = [step * 10**power for power in range(2, 12) for step in steps]
            axes.set_yticks([0, *(sign * tick for tick in [50, *outer] for sign in (1, -1))])
            axes.set_ylim(low, high)
    else:
        axes.set_ylim(bottom=min(0, 1.1 * np.nanmin(panel.values)))
    if axes.get_yscale() == "linear" and panel.grid.kind != "phases":
        _cut_long_intervals(axes, panel)
    axes.yaxis.set_major_formatter(ticker.FuncFormatter(_tick))
    if unit.symbol == "x" and axes.get_ylim()[0] < 1 < axes.get_ylim()[1]:
        axes.axhline(1, **_RULE)


def _cut_long_intervals(axes: Axes, panel: Panel) -> None:
    """Lets a very wide interval run off the axis, where it would otherwise flatten the values."""
    least, most = min(0, np.nanmin(panel.values)), max(0, np.nanmax(panel.values))
    low, high = axes.get_ylim()
    if reach := _INTERVAL_REACH * (most - least):
        axes.set_ylim(max(low, least - reach), min(high, most + reach))


def _log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    if high / low < 8:
        axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    else:
        steps = (1, 2, 5) if high / low < 300 else (1, 3) if high / low < 3000 else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=12))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(ticker.FuncFormatter(_tick))


def _tick(value: float, _position: object) -> str:
    return ("\u2212" if value < 0 else "") + f"{abs(value):.10g}"


def _mark_missing(axes: Axes, panel: Panel, places: Numbers) -> None:
    """Labels the places with no value, so that they are not mistaken for zero."""
    for place in places:
        axes.text(
            place,
            0.03,
            "not published" if panel.published else "not measured",
            transform=axes.get_xaxis_transform(),
            rotation=90,
            ha="center",
            va="bottom",
            color="0.45",
            size=0.8 * panel.settings.font_size,
            clip_on=True,
        )


KINDS: dict[str, Callable[[Axes, Panel], None]] = {
    "lines": _lines,
    "bars": _bars,
    "phases": lambda axes, panel: _bars(axes, panel, stacked=True),
    "heatmap": _heatmap,
    "ratios": _ratios,
}
