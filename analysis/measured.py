"""One study's fresh samples, and the estimates that single cases give."""

import functools
import statistics
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.ceilings import Ceilings
from analysis.estimates import Estimate, Values, mean_bound
from analysis.evaluate import linear_forecast
from cipherbench.model.cases import Case
from cipherbench.model.metrics import CEILING_SHARE, ENERGY, PHASES, SAMPLES_FOR_P99, Metric
from cipherbench.store.history import History, Journals
from cipherbench.store.journal import Record
from cipherbench.study.plan import Plan
from cipherbench.study.quantities import Side

#: NVML's reasons, less those that slow nothing down (idle, application and display clocks).
_THROTTLES = {
    0x4: "power cap",
    0x8: "hardware",
    0x10: "sync boost",
    0x60: "heat",
    0x80: "power brake",
}
#: In percentage points. An idle reading is short, and on a small machine one clock tick is 2.
_LOAD_MISS = 5
_FOREIGN_LOAD = 10


@dataclass(frozen=True)
class Sampling:
    """The distinct presets, sample counts and round counts that some cases were measured with."""

    presets: frozenset[str] = frozenset()
    samples: frozenset[int] = frozenset()
    rounds: frozenset[int] = frozenset()

    def __or__(self, other: "Sampling") -> "Sampling":
        return Sampling(
            self.presets | other.presets, self.samples | other.samples, self.rounds | other.rounds
        )


class Measured:
    def __init__(self, plan: Plan, journals: Journals) -> None:
        self.plan = plan
        self.catalogue = plan.catalogue
        self.journals = journals
        self.flags = functools.cache(self._flags)

    def history(self, case: Case) -> History:
        return self.journals.histories.get(case.id) or History()

    def records(self, case: Case) -> list[Record]:
        """One for each round. A case that failed in any round has none."""
        history = self.history(case)
        if history.status != "ok":
            return []
        return sorted(history.measured, key=lambda record: record["round"])

    def read(self, case: Case, side: Side, rounds: slice = slice(None)) -> Estimate:
        records = self.records(case)
        if not records:
            history = self.history(case)
            reason = f"{history.status}: {history.reason}" if history.records else "not run yet"
            return Estimate(None, reason=reason)
        metric = self.plan.study.vocabulary.metrics[side.metric]
        if metric.rate and case.algorithm.probe:
            return Estimate(None, reason="a probe is not a cipher, and has no throughput")
        if metric.rate and side.statistic not in ("median", "mean", "p99"):
            return Estimate(None, reason=f"a throughput has no {side.statistic}")
        if metric is CEILING_SHARE:
            return self._ceilings.share(
                case,
                lambda sampled, phase: self._rate(sampled, replace(side, metric=phase), rounds),
            )
        records = [
            record for record in records[rounds] or records if side.round in (None, record["round"])
        ]
        if not records:
            return Estimate(None, reason=f"round {side.round} has not run")
        try:
            values = [_values(metric, case, record) for record in records]
        except KeyError as missing:
            return Estimate(None, reason=f"the case has no {missing.args[0]}")
        source = case, tuple((record["run"], record["round"]) for record in records)
        estimate = replace(_statistic(side.statistic, values, source), flags=self.flags(case))
        return estimate.reciprocal(case.bytes_in_sample) if metric.rate else estimate

    def _rate(self, case: Case, side: Side, rounds: slice) -> Estimate:
        return self.read(case, side, rounds).reciprocal(case.bytes_in_sample)

    @functools.cached_property
    def _ceilings(self) -> Ceilings:
        sampled = ((case, self.records(case)) for case in self.plan.cases)
        return Ceilings({case: records[-1]["resolved"] for case, records in sampled if records})

    def forecast(self, side: Side) -> Estimate:
        return linear_forecast(side, self)

    def achieved(self, case: Case, load: str) -> float | None:
        readings = [
            value for record in self.records(case) for value in self._readings(record, load)
        ]
        return round(float(np.mean(readings)), 1) if readings else None

    def gpu_clock_mhz(self, case: Case) -> int | None:
        clocks = [
            mhz for record in self.records(case) for mhz in record.get("gpu_clock_mhz", []) if mhz
        ]
        return int(statistics.median_low(clocks)) if clocks else None

    def sampling(self, cases: Iterable[Case]) -> Sampling:
        sampled = [(case, records) for case in cases if (records := self.records(case))]
        return Sampling(
            frozenset([self.plan.preset] if sampled else []),
            frozenset(
                sum(len(record["ns"][case.clock]) for record in records)
                for case, records in sampled
            ),
            frozenset(len(records) for _, records in sampled),
        )

    def gpu_meter(self, case: Case) -> str:
        """What read the GPU's load: `nvml`, or `events` where NVML cannot."""
        meters = {
            name for record in self.records(case) for name in self._readings(record, "gpu_meter")
        }
        return " and ".join(sorted(meters))

    def _readings(self, record: Record, load: str) -> list[Any]:
        readings = self.journals.loads.get((record["run"], record["round"], record["level"]), [])
        return [reading[load] for reading in readings if reading.get(load) is not None]

    def _flags(self, case: Case) -> tuple[str, ...]:
        records = self.records(case)
        reasons = [bits or 0 for record in records for bits in record.get("throttle_reasons", [])]
        flags = [
            f"GPU throttled ({name})"
            for mask, name in _THROTTLES.items()
            if any(bits & mask for bits in reasons)
        ]
        for load, name in [("cpu_load", "CPU"), ("gpu_load", "GPU")]:
            asked = case.count(load)
            readings = [value for record in records for value in self._readings(record, load)]
            miss = max((abs(reading - asked) for reading in readings), default=0)
            if asked and miss > _LOAD_MISS:
                flags.append(f"{name} load missed by over {_LOAD_MISS} points")
            elif not asked and miss > _FOREIGN_LOAD and (name == "CPU" or case.on_gpu):
                flags.append(f"other {name} load was seen")
        if "events" in self.gpu_meter(case):
            flags.append("GPU load timed by CUDA events, not NVML")
        return tuple(flags)

    def samples(self) -> pd.DataFrame:
        """Every fresh sample, a row each."""
        return pd.DataFrame(self._sample_rows())

    def _sample_rows(self) -> Iterator[dict[str, object]]:
        for case in self.plan.cases:
            described = case.describe()
            for record in self.records(case):
                times = {f"{p}_s": record["ns"][p] for p in PHASES if p in record["ns"]}
                state = {
                    k: record[k]
                    for k in ("gpu_clock_mhz", "throttle_reasons", "millijoules")
                    if k in record
                }
                for index in range(len(record["ns"][case.clock])):
                    yield {
                        "case": case.id,
                        "description": described,
                        "run": record["run"],
                        "round": record["round"],
                        "clock": case.clock,
                        **{name: values[index] / 1e9 for name, values in times.items()},
                        **{name: values[index] for name, values in state.items()},
                    }


def _values(metric: Metric, case: Case, record: Record) -> Values:
    """One round's samples of a metric. Raises KeyError if the case has none of its phases."""
    if metric.count:
        return np.array([record["resolved"][metric.count]], dtype=float)
    if metric is ENERGY:
        if not (metered := [energy for energy in record.get("millijoules", []) if energy]):
            raise KeyError("energy reading, which needs NVML and a GPU sample of 0.5 s")
        return np.array([energy * 1e6 / case.bytes_in_sample for energy in metered])

    def seconds(phases: tuple[str, ...]) -> list[Values]:
        names = (case.clock if phase == "time" else phase for phase in phases)
        return [np.array(record["ns"][name]) * 1e-9 for name in names if name in record["ns"]]

    if not (added := seconds(metric.phases)):
        raise KeyError(f"{' or '.join(metric.phases)} phase")
    times: Values = np.array(np.sum(added, axis=0) - np.sum(seconds(metric.less), axis=0))
    if not metric.operations:
        return times
    per_byte = record["resolved"][metric.operations] / 1024
    return times / float(per_byte * case.directions)


def _statistic(name: str, rounds: list[Values], source: Hashable) -> Estimate:
    pooled = np.concatenate(rounds)
    if name in ("median", "mean"):
        centre = np.median if name == "median" else np.mean
        by_round = np.array([centre(samples) for samples in rounds])
        return Estimate.from_rounds(float(centre(pooled)), by_round, source)
    needed = SAMPLES_FOR_P99 if name == "p99" else 2
    if len(pooled) < needed:
        return Estimate(None, reason=f"fewer than {needed} samples")
    if name == "p99":
        return Estimate(float(np.percentile(pooled, 99)))
    stddev = float(pooled.std(ddof=1))
    if name == "stddev":
        return Estimate(stddev)
    return Estimate(mean_bound(name, float(pooled.mean()), stddev, len(pooled)))
