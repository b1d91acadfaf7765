"""An exhibit's numbers: ours and the paper's, cell by cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from analysis.evaluate import evaluate
from analysis.measured import Measured, Sampling
from analysis.paper import Paper
from analysis.readings import RATIO, Reading, unit_of
from analysis.speedups import SAME, TOO_FEW_ROUNDS, Ratio
from cipherbench.base.units import format_size
from cipherbench.model.axes import Value
from cipherbench.study.definition import MARGIN
from cipherbench.study.exhibits import Dimension, Exhibit

_NOT_PUBLISHED = Reading(None, RATIO)


@dataclass(frozen=True)
class Cell:
    ours: Reading
    published: Reading = _NOT_PUBLISHED
    variant: str = ""
    forecast: bool = False
    verdict: str = ""
    #: A sure difference that lies within the margin.
    difference: str = ""

    def judged(self, ratio: Ratio) -> "Cell":
        if ratio.reading.value is None:
            return self
        return replace(
            self,
            ours=replace(self.ours, reason=ratio.reading.reason),
            verdict=ratio.verdict if ratio.reading.interval else TOO_FEW_ROUNDS,
            difference=ratio.note if ratio.verdict == SAME else "",
        )


@dataclass(frozen=True)
class Headings:
    label: str
    axis: str | None
    names: list[str]
    values: list[Value]
    #: In a product of axes, the first one's value; otherwise empty.
    groups: list[str]

    @classmethod
    def named(cls, label: str, names: Sequence[str]) -> "Headings":
        return cls(label, None, list(names), [None] * len(names), [])

    @classmethod
    def of(cls, dimension: Dimension, kept: Sequence[int]) -> "Headings":
        steps = [dimension.steps[index] for index in kept]
        values = [step.values.get(dimension.axis or "") for step in steps]
        groups = [str(next(iter(step.values.values()))) for step in steps if len(step.values) > 1]
        return cls(dimension.label, dimension.axis, [step.label for step in steps], values, groups)


@dataclass(frozen=True)
class Grid:
    id: str
    kind: str
    caption: str
    original: str
    rows: Headings
    columns: Headings
    cells: list[list[Cell]]
    scale: str | None = None
    intervals: bool = False
    #: Those of the paper's machines whose numbers stand in the cells.
    paper_machines: list[str] = field(default_factory=list)
    #: Where each series of speed-ups breaks even.
    remarks: list[str] = field(default_factory=list)
    sampling: Sampling = field(default_factory=Sampling)
    margin: float = MARGIN

    def all_cells(self) -> Iterator[Cell]:
        return (cell for row in self.cells for cell in row)

    @property
    def measured(self) -> bool:
        return any(cell.ours.value is not None for cell in self.all_cells())


def fill_grid(exhibit: Exhibit, measured: Measured, paper: Paper) -> Grid:
    """Leaves out the rows and columns for which the preset plans no case."""
    catalogue = measured.catalogue
    planned = [[bool(catalogue.needed(cell)) for cell in row] for row in exhibit.cells]
    rows = [index for index, row in enumerate(planned) if any(row)]
    columns = [index for index, column in enumerate(zip(*planned, strict=True)) if any(column)]

    show_published = exhibit.option("published", default=True)

    def cell(row: int, column: int) -> Cell:
        quantity = exhibit.cells[row][column]
        unit = unit_of(quantity, catalogue.vocabulary.metrics)
        estimate = evaluate(quantity, measured)
        judged = exhibit.option("verdicts") and quantity.over and quantity.show == "speedup"
        side = quantity.side
        plain = Cell(
            Reading.of(estimate, unit),
            Reading.of(paper.estimate(quantity), unit) if show_published else Reading(None, unit),
            catalogue.identify(side.where).variant if side.names_a_case else "",
            any(operand.forecast_from for operand in quantity.sides),
        )
        return plain.judged(Ratio.of(estimate, measured.plan.margin)) if judged else plain

    by_row = {row: [cell(row, column) for column in columns] for row in rows}
    if exhibit.option("sort"):
        rows.sort(key=lambda row: by_row[row][0].ours.value or float("inf"))
    cells = [by_row[row] for row in rows]
    down, across = Headings.of(exhibit.rows, rows), Headings.of(exhibit.columns, columns)
    remarks = []
    if exhibit.option("break_even") and down.axis == "size":
        for name, series in zip(across.names, zip(*cells, strict=True), strict=True):
            if finding := break_even(down.values, [entry.ours for entry in series]):
                sentence = f"{finding[0].upper()}{finding[1:]}."
                remarks.append(f"{name}: {finding}." if name else sentence)
    machines = {
        paper.machine_for(exhibit.cells[row][column]) or "": None
        for row in rows
        for column, entry in zip(columns, by_row[row], strict=True)
        if entry.published.value is not None
    }
    return Grid(
        *(exhibit.id, exhibit.kind, exhibit.caption, exhibit.original, down, across, cells),
        scale=exhibit.options.get("scale"),
        intervals=exhibit.option("intervals") or exhibit.option("verdicts"),
        paper_machines=list(machines),
        remarks=remarks,
        sampling=measured.sampling(exhibit.cases(catalogue)),
    )


def break_even(sizes: Sequence[Value], speedups: Sequence[Reading]) -> str:
    """The smallest measured size from which every interval lies above 1. A speed-up with no
    interval is taken at its value, and the finding says so."""
    known = {
        size: reading
        for size, reading in zip(sizes, speedups, strict=True)
        if isinstance(size, int) and reading.value is not None and reading.unit.symbol == "x"
    }
    if not known:
        return ""
    points = [(size, gain.interval or (gain.value or 0,) * 2) for size, gain in known.items()]
    has_intervals = all(gain.interval for gain in known.values())
    return _finding(sorted(points)) + ("" if has_intervals else " (too few rounds for intervals)")


def _finding(points: Sequence[tuple[int, tuple[float, float]]]) -> str:
    largest, (low, high) = points[-1]
    if high <= 1:
        return f"no break-even; still slower at {format_size(largest)}, the largest size measured"
    if low <= 1:
        return f"too close to call at {format_size(largest)}, the largest size measured"
    behind = max((size for size, (least, _) in points if least <= 1), default=0)
    first = format_size(min(size for size, _ in points if size > behind))
    return f"breaks even at {first}" if behind else f"ahead at every size measured, from {first}"
