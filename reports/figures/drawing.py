"""Lays out a figure of any kind: ours on the left, and the paper's, if it has any, on the right."""

import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.figure import Figure

from analysis.grids import Grid
from reports.figures import plots, style
from reports.figures.panels import Panel
from reports.settings import Settings

_POINTS_PER_INCH = 72
_LOG_FROM_SPAN = 30
#: In ems: what the value axis takes of a panel's width, and the least width of a panel.
_AXIS_EMS, _PANEL_EMS = 5.5, 20
_HANDLE_EMS = 3
#: No dates, so that the same data gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


def draw(grid: Grid, title: str, stem: Path, settings: Settings) -> None:
    """Writes `stem` as SVG, PDF and PNG."""
    with warnings.catch_warnings():  # a missing glyph already shows as a box in the figure
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = compose(grid, title, settings)
        for extension, metadata in _METADATA.items():
            figure.savefig(f"{stem}.{extension}", dpi=settings.dpi, metadata=metadata)


def compose(grid: Grid, title: str, settings: Settings) -> Figure:
    style.apply_theme(settings)
    columns = list(zip(*grid.cells, strict=True))
    sides = [(title, [[cell.ours for cell in column] for column in columns])]
    if grid.paper_machines:
        paper = "Published: " + "; ".join(grid.paper_machines)
        sides.append((paper, [[cell.published for cell in column] for column in columns]))
    em, width = settings.font_size, settings.width * _POINTS_PER_INCH
    panel_columns = len(sides) if width >= len(sides) * _PANEL_EMS * em else 1
    room = max(width / panel_columns - _AXIS_EMS * em, 4 * em)
    panels = [
        Panel(grid, name, readings, room, settings, published=index > 0)
        for index, (name, readings) in enumerate(sides)
    ]

    panel_rows = len(sides) // panel_columns
    figure = Figure(
        figsize=(settings.width, panel_rows * _height(grid, settings)), layout="constrained"
    )
    logarithmic = _logarithmic(panels)
    all_axes = list(figure.subplots(panel_rows, panel_columns, squeeze=False).flat)
    for axes, panel in zip(all_axes, panels, strict=True):
        if logarithmic:
            axes.set_yscale("log")
        plots.KINDS[grid.kind](axes, panel)
        axes.set_title(panel.fitted(panel.title, room if grid.kind != "heatmap" else 0.7 * room))
    if grid.kind not in ("heatmap", "ratios"):
        for axes in all_axes[::panel_columns]:
            scale_note = ", log beyond 100" if axes.get_yscale() == "symlog" else ""
            axes.set_ylabel(panels[0].fitted(panels[0].value_label + scale_note, 18 * em))
    extra_height = panel_rows * _slanted_height(all_axes[0], panels[0])
    extra_height += _add_legend(figure, all_axes[0], panels) if grid.kind != "heatmap" else 0
    figure.set_figheight(figure.get_figheight() + extra_height / _POINTS_PER_INCH)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)  # once is enough, for all three formats
    return figure


def _height(grid: Grid, settings: Settings) -> float:
    """One panel's height in inches. If rows are listed down the side, their number sets it."""
    em = settings.font_size / _POINTS_PER_INCH
    rows = len(grid.rows.names)
    if grid.kind == "ratios":
        return settings.height or em * (6 + 3.2 * rows)
    least = em * (7 + 1.5 * rows if grid.kind == "heatmap" else 19)
    return settings.height or max(0.46 * settings.width, least)


def _slanted_height(axes: Axes, panel: Panel) -> float:
    """The height in points that long, slanted tick labels would take from the plot."""
    slanted = [label.get_text() for label in axes.get_xticklabels() if label.get_rotation()]
    return max(0.7 * max(map(panel.width, slanted), default=0) - 3 * panel.settings.font_size, 0)


def _logarithmic(panels: list[Panel]) -> bool:
    grid = panels[0].grid
    if grid.kind not in ("lines", "bars") or grid.cells[0][0].ours.unit.origin:
        return False
    if any(np.nanmin(p.values) <= 0 for p in panels):
        return False
    span = max(np.nanmax(panel.values) / np.nanmin(panel.values) for panel in panels)
    return grid.scale == "log" or (grid.scale is None and bool(span > _LOG_FROM_SPAN))


def _add_legend(figure: Figure, axes: Axes, panels: list[Panel]) -> float:
    """Adds the legend in as few lines as fit. Returns its height in points."""
    panel = panels[0]
    drawn = np.any([~np.isnan(side.values).all(axis=1) for side in panels], axis=0)
    series = zip(axes.containers, panel.grid.columns.names, drawn, strict=False)
    entries = [(handle, name) for handle, name, shown in series if shown and name]
    if not entries:
        return 0
    em = panel.settings.font_size * style.SMALL_TEXT_SCALE
    room, beside = 0.96 * figure.get_figwidth() * _POINTS_PER_INCH, (_HANDLE_EMS + 2) * em
    handles: list[Any] = [
        handle[0] if isinstance(handle, ErrorbarContainer) else handle for handle, _ in entries
    ]
    names = [panel.fitted(name, room - beside) for _, name in entries]
    for lines in range(1, len(names) + 1):
        columns = np.array_split(np.array(names), math.ceil(len(names) / lines))
        if sum(max(map(panel.width, column)) + beside for column in columns) <= room:
            break
    legend = figure.legend(
        handles,
        ["x"] * len(names),
        loc="outside lower center",
        ncols=len(columns),
        frameon=False,
        handlelength=_HANDLE_EMS,
        columnspacing=1.2,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)  # given as a label, a name that begins with _ may be dropped
    return 1.6 * em * max(sum(name.count("\n") + 1 for name in column) for column in columns)
