"""summary.csv: a row for each case that has been tried."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from analysis.estimates import speedup_verdict
from analysis.evaluate import evaluate
from analysis.measured import Measured
from cipherbench.model.axes import AXES
from cipherbench.model.cases import Case
from cipherbench.model.metrics import PHASES
from cipherbench.study.quantities import Over, Quantity, Side, speed_of

_AXIS_COLUMNS = {axis: "bytes" if axis == "size" else axis for axis in AXES}
_STATISTICS = ("mean", "median", "stddev", "p99")
_RESOLVED = (
    "threads",
    "blocks",
    "threads_per_block",
    "shared_memory",
    "registers",
    "vector_bits",
    "gpu_percent",
)
_FLOAT_SUFFIXES = ("_s", "_achieved", "speedup", "_low", "_high", "_share", "_per_gb")
_USER_TEXT_COLUMNS = ["study", "variant", "input", "reason", "baseline", "description"]

COLUMNS = [
    *("study", "case", *_AXIS_COLUMNS.values(), "status", "reason", "samples", "rounds", "clock"),
    *(f"{name}_s" for name in _STATISTICS),
    *("gb_per_s", "cpu_load_achieved", "gpu_load_achieved", "gpu_load_meter"),
    *(f"{phase}_s" for phase in PHASES),
    *(f"resolved_{name}" for name in _RESOLVED),
    *("ceiling_share", "ceiling", "joules_per_gb", "gpu_clock_mhz", "flags", "preset"),
    *("baseline", "speedup", "speedup_low", "speedup_high", "verdict"),
]


def summarise(studies: Iterable[Measured]) -> pd.DataFrame:
    rows = [
        _row(case, measured)
        for measured in studies
        for case in measured.plan.cases
        if measured.history(case).records
    ]
    # Counts stay Python objects, so a missing one does not turn the rest into floats.
    table = pd.DataFrame(rows, columns=COLUMNS, dtype=object)
    return table.astype({name: float for name in COLUMNS if name.endswith(_FLOAT_SUFFIXES)})


def escape_formula(value: object) -> object:
    """Prefixes a quote to text that a spreadsheet would otherwise run as a formula."""
    return "'" + value if isinstance(value, str) and re.match(r"[=+\-@\t\r]", value) else value


def to_csv(table: pd.DataFrame) -> str:
    table = table.copy()
    for name in table.columns.intersection(_USER_TEXT_COLUMNS):
        table[name] = table[name].map(escape_formula)
    return str(table.to_csv(index=False, lineterminator="\n", float_format="%.9g"))


def _row(case: Case, measured: Measured) -> dict[str, Any]:
    history, records = measured.history(case), measured.records(case)
    row: dict[str, Any] = {_AXIS_COLUMNS[axis]: value for axis, value in case.axes.items()}
    row |= {
        "study": measured.plan.name,
        "preset": measured.plan.preset,
        "case": case.id,
        "status": history.status,
        "reason": history.reason,
        "clock": case.clock,
        "samples": sum(len(record["ns"][case.clock]) for record in records),
        "rounds": len(records),
    }
    if not records:
        return row
    row |= {f"{name}_s": measured.read(case, Side("time", name)).value for name in _STATISTICS}
    row |= {f"{p}_s": measured.read(case, Side(p)).value for p in records[0]["ns"] if p in PHASES}
    row |= {f"{load}_achieved": measured.achieved(case, load) for load in ("cpu_load", "gpu_load")}
    row |= {f"resolved_{name}": records[-1]["resolved"].get(name) for name in _RESOLVED}
    rate = measured.read(case, Side("throughput")).value
    share = measured.read(case, Side("ceiling_share"))
    row |= {
        "gb_per_s": rate / 1e9 if rate else None,
        "ceiling_share": share.value,
        "ceiling": share.chosen,
        "joules_per_gb": measured.read(case, Side("energy")).value,
        "gpu_clock_mhz": measured.gpu_clock_mhz(case),
        "gpu_load_meter": measured.gpu_meter(case),
        "flags": "; ".join(measured.flags(case)),
    }
    return row | _against_baseline(case, measured)


def _against_baseline(case: Case, measured: Measured) -> dict[str, Any]:
    baseline = measured.plan.study.baseline
    if baseline in (None, case.variant):
        return {}
    side = speed_of([case]).at(case.axes)
    speedup = evaluate(Quantity(side, Over(baseline=True), "speedup"), measured)
    low, high = speedup.interval() or (None, None)
    return {
        "baseline": speedup.chosen or baseline,
        "speedup": speedup.value,
        "speedup_low": low,
        "speedup_high": high,
        "verdict": speedup_verdict(speedup),
    }
