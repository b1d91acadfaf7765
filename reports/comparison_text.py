"""A comparison for the terminal."""

from collections import Counter

from analysis.comparison import SLOWER, UNDECIDED, Comparison
from analysis.differences import aspects
from cipherbench.base.terminal import print_table, printable
from reports import wording

_MOST_LINES = 10


def regressions(comparison: Comparison) -> list[str]:
    """A variant whose geometric mean is slower, or a case that has begun to fail."""
    slower = [
        f"{mean.variant} ({mean.kind}) is slower on {pair.others[0].name}: "
        f"{wording.with_unit(ratio.reading)} ({wording.interval(ratio.reading)})"
        for pair in comparison.pairs
        for mean in pair.variant_means
        for ratio in mean.ratios
        if ratio and ratio.verdict == SLOWER
    ]
    return slower + [
        f"{gap.has.case.describe()} fails on {gap.lacking.name}: {gap.reason}"
        for gap in comparison.new_failures()
    ]


def print_comparison(comparison: Comparison) -> None:
    differences = [
        [aspect.name, value, ", ".join(names)]
        for aspect in aspects(comparison.machines)
        if aspect.differs
        for value, names in aspect.values.items()
    ]
    if differences:
        print_table(["Differs", "Value", "Machines"], differences)
    for pair in comparison.pairs:
        _print_pair(pair)
    lines = regressions(comparison)
    for line in lines[:_MOST_LINES]:
        print(printable(f"Regression: {line}"))
    if len(lines) > _MOST_LINES:
        print(f"... and {len(lines) - _MOST_LINES} more.")
    if not lines:
        ratios = [mean.ratios[0] for pair in comparison.pairs for mean in pair.variant_means]
        undecided = sum(1 for ratio in ratios if ratio and ratio.verdict == UNDECIDED)
        doubt = f"; {undecided} of {len(ratios)} means are undecided" if undecided else ""
        print(f"No variant is shown to be slower{doubt}.")


def _print_pair(pair: Comparison) -> None:
    rows = [
        [
            *(mean.variant or "all", mean.kind, mean.cases, wording.with_unit(ratio.reading)),
            *(wording.interval(ratio.reading) or ratio.reading.reason, ratio.verdict),
        ]
        for mean in [*pair.means, *pair.variant_means]
        for ratio in mean.ratios
        if ratio
    ]
    print(printable(f"Speed of {pair.others[0].name} over {pair.base.name}, as geometric means:"))
    print_table(["Variant", "Kind", "Cases", "Speed-up", "95% interval", "Verdict"], rows)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in pair.counts(0).items())
    print(f"Single cases: {counts}.")
    lacking = Counter(gap.lacking for gap in pair.gaps)
    for machine, other in zip(pair.machines, reversed(pair.machines), strict=True):
        if lacking[other]:
            print(printable(f"Only {machine.name} has {wording.counted(lacking[other], 'case')}."))
    print()
