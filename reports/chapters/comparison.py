"""The comparison of several sets. Each machine gets one row or one narrow column, and anything that
grows with the number of cases goes on a separate page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from analysis.comparison import Comparison, Match, Mean
from analysis.differences import aspects
from analysis.grids import Cell, Grid, Headings
from analysis.measured import Sampling
from analysis.readings import SPEEDUP, Reading
from analysis.speeds import HOST_TO_HOST, KERNEL_ONLY, KINDS, THROUGHPUT, sampling_of
from analysis.speedups import SAME, VERDICTS, Ratio
from analysis.yardsticks import ceiling_shares, fastest_shared, per_sm_and_clock, shared_series
from cipherbench.base.units import format_size
from reports import tables, wording
from reports.chapters import case_tables
from reports.chapters.claims_matrix import add_claims_matrix
from reports.chapters.pages import Chapter, Page, Source
from reports.tables import Entry, Table

#: With more columns of ratios than this, their intervals move to tooltips and the data.
_MOST_INTERVAL_COLUMNS = 4
_MOST_CHANGES = 15


def add_comparison(page: Page, comparison: Comparison) -> Page:
    """Returns the page of single cases, which the chapter links to."""
    machines = comparison.machines
    named = (f"{machine.name} ({wording.device(machine.facts)})" for machine in machines)
    cases = Page("comparison-cases.html", "cipherbench: the comparison, case by case", page.folder)
    source = Source(f"Measured on {wording.listed(named)}")
    chapter = page.chapter(
        "comparison", "Comparison", source, "comparison.html", comparison=comparison, cases=cases
    )
    case_tables.add_cases(cases, comparison)
    chapter.context["files"] = {
        "ratios": chapter.add_data("cases", case_tables.ratios_csv(comparison)),
        "gaps": chapter.add_data("gaps", case_tables.gaps_csv(comparison)),
    }
    everything = sampling_of(speed for machine in machines for speed in machine.speeds)
    if comparison.shared:
        _add_means(chapter, comparison)
    _add_differences(chapter, comparison, everything)
    _add_throughputs(chapter, comparison)
    _add_ceiling_shares(chapter, comparison)
    add_claims_matrix(chapter, machines, everything)
    _add_single_cases(chapter, comparison, everything)
    return cases


def _sampling(matches: Sequence[Match]) -> Sampling:
    return sampling_of(speed for match in matches for speed in match.speeds if speed)


def _ratio_cell(ratio: Ratio | None) -> Cell:
    if ratio is None:
        return Cell(Reading(None, SPEEDUP, reason="no such case is shared with the base"))
    return Cell(
        replace(ratio.reading, notes=()),
        verdict=ratio.verdict,
        difference=ratio.note if ratio.verdict == SAME else "",
    )


def _add_means(chapter: Chapter, comparison: Comparison) -> None:
    def label(mean: Mean) -> str:
        name = f"{mean.variant}, {mean.kind}" if mean.variant else wording.sentence(mean.kind)
        return f"{name} ({wording.counted(mean.cases, 'case')})"

    means, variants = comparison.means, comparison.variant_means
    others = Headings.named("Machine", [machine.name for machine in comparison.others])
    over = f"Speed over {comparison.base.name}"
    by_machine = Grid(
        "means",
        "table",
        f"{over}: geometric means of the shared cases, with 95% intervals.",
        "",
        others,
        Headings.named("", [*map(label, means)]),
        [[*map(_ratio_cell, row)] for row in zip(*(mean.ratios for mean in means), strict=True)],
        intervals=True,
        sampling=_sampling(comparison.shared),
        margin=comparison.margin,
    )
    chapter.add_grid(by_machine)
    chapter.add_grid(replace(by_machine, id="means-figure", kind="ratios"))
    chapter.add_grid(
        replace(
            by_machine,
            id="variants",
            caption=f"{over}: the geometric mean of each variant's shared cases.",
            rows=Headings.named("Variant", [*map(label, variants)]),
            columns=others,
            cells=[[*map(_ratio_cell, mean.ratios)] for mean in variants],
            intervals=len(comparison.others) <= _MOST_INTERVAL_COLUMNS,
        )
    )


def _add_differences(chapter: Chapter, comparison: Comparison, sampling: Sampling) -> None:
    all_aspects = aspects(comparison.machines)
    rows = [
        [tables.words(aspect.name), tables.words(value), tables.words(", ".join(names))]
        for aspect in all_aspects
        if aspect.differs
        for value, names in aspect.values.items()
    ]
    alike = [aspect.name for aspect in all_aspects if not aspect.differs]
    chapter.context["alike"] = alike
    if rows:
        table = Table(["What", "Value", "Machines"], rows)
        chapter.add_table("differences", "What differs between the machines.", table, sampling)


def _add_throughputs(chapter: Chapter, comparison: Comparison) -> None:
    machines = comparison.machines
    names = Headings.named("Machine", [machine.name for machine in machines])
    nothing = Cell(Reading(None, THROUGHPUT))

    def cells(matches: Sequence[Match]) -> list[list[Cell]]:
        return [
            [Cell(speed.reading()) if speed else nothing for speed in match.speeds]
            for match in matches
        ]

    for kind in KINDS:
        if series := shared_series(comparison, kind):
            first, sizes = series[0].base, [match.base.case.size for match in series]
            rows = Headings("Size", "size", [*map(format_size, sizes)], [*sizes], [])
            caption = (
                f"{wording.sentence(kind)} throughput of {first.case.algorithm.title} against "
                f"size, for {first.setup}."
            )
            grid = Grid(f"sizes-{kind}", "lines", caption, "", rows, names, cells(series), "log")
            chapter.add_grid(replace(grid, sampling=_sampling(series)))

    if not (matches := fastest_shared(comparison, KERNEL_ONLY)):
        return
    throughput = Grid(
        "throughput",
        "table",
        "Kernel-only throughput. For each algorithm, the shared case that is fastest on "
        f"{comparison.base.name}.",
        "",
        Headings.named("Case", [match.base.case.describe() for match in matches]),
        names,
        cells(matches),
        sampling=_sampling(matches),
    )
    chapter.add_grid(throughput)
    per_clock = [
        [
            Cell(per_sm_and_clock(speed, machine.facts))
            for speed, machine in zip(match.speeds, machines, strict=True)
        ]
        for match in matches
    ]
    caption = (
        "Kernel-only throughput for each multiprocessor (SM) and clock, at the median clock read "
        "with the samples."
    )
    chapter.add_grid(replace(throughput, id="per-sm-and-clock", caption=caption, cells=per_clock))


def _add_ceiling_shares(chapter: Chapter, comparison: Comparison) -> None:
    matches = [*fastest_shared(comparison, KERNEL_ONLY), *fastest_shared(comparison, HOST_TO_HOST)]
    shares = {
        machine.name: ceiling_shares(machine, [match.speeds[index] for match in matches])
        for index, machine in enumerate(comparison.machines)
    }
    without = [
        name for name, column in shares.items() if all(share.value is None for share in column)
    ]
    chapter.context["without_ceilings"] = without if matches else []
    if len(without) == len(shares):
        return
    caption = (
        "Throughput as a share of each machine's own ceiling. Under each is the ceiling that "
        "bounds the case there."
    )
    rows = zip(matches, zip(*shares.values(), strict=True), strict=True)
    known = [(match, row) for match, row in rows if any(share.value is not None for share in row)]
    cases = Headings.named("Case", [match.base.case.describe() for match, _ in known])
    cells = [[*map(Cell, row)] for _, row in known]
    grid = Grid("ceilings", "table", caption, "", cases, Headings.named("", [*shares]), cells)
    chapter.add_grid(replace(grid, sampling=_sampling([match for match, _ in known])))


def _add_single_cases(chapter: Chapter, comparison: Comparison, sampling: Sampling) -> None:
    counts = [
        [Entry(machine.name), *map(tables.count, comparison.counts(index).values())]
        for index, machine in enumerate(comparison.others)
    ]
    base = comparison.base.name
    table = Table(["Machine", *map(wording.sentence, VERDICTS)], counts)
    chapter.add_table("verdicts", f"Verdicts of single cases against {base}.", table, sampling)

    if changes := comparison.largest_changes(_MOST_CHANGES):
        rows = [
            [
                case_tables.case_entry(match.base),
                tables.words(machine.name),
                case_tables.ratio_entry(ratio),
            ]
            for match, machine, ratio in changes
        ]
        caption = f"The cases that are most surely faster or slower than on {base}."
        table = Table(["Case", "Machine", "Speed-up"], rows)
        chapter.add_table("changes", caption, table, _sampling([match for match, *_ in changes]))

    if comparison.gaps:
        gaps = Counter((gap.lacking.name, gap.status) for gap in comparison.gaps)
        statuses = sorted({status for _, status in gaps})
        rows = [
            [
                Entry(machine.name),
                *(tables.count(gaps[machine.name, status]) for status in statuses),
            ]
            for machine in comparison.machines
        ]
        caption = "Cases that a machine lacks and another has measured, by the reason."
        table = Table(["Machine", *map(wording.sentence, statuses)], rows)
        chapter.add_table("gaps", caption, table, sampling)
