"""A value with what is known of its uncertainty. The round is the statistical unit."""

import itertools
import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

Values = NDArray[np.float64]

FEWEST_ROUNDS = 3
#: A relative difference smaller than this counts as no difference.
MARGIN = 0.05
_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    #: None if it is missing, and then `reason` says why.
    value: float | None
    #: For each case that the value depends on, the logarithm of its factor in each round, negated
    #: for a divisor. Empty if the value has no interval.
    factors: Mapping[Hashable, Values] = field(default_factory=dict)
    reason: str = ""
    #: Which candidate a `best_of` chose.
    chosen: str = ""
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    misprint: bool = False

    @classmethod
    def from_rounds(cls, value: float, rounds: Values, source: Hashable) -> "Estimate":
        """Estimates with one `source` come from the same rounds, and are paired in a ratio."""
        return cls(value, {source: np.log(rounds)} if (rounds > 0).all() else {})

    def reciprocal(self, numerator: float = 1) -> "Estimate":
        if self.value is None:
            return self
        if self.value == 0:
            return Estimate(None, reason="the divisor is zero")
        factors = {source: -logs for source, logs in self.factors.items()}
        for source in list(factors)[:1]:
            factors[source] += math.log(numerator)
        return replace(self, value=numerator / self.value, factors=factors)

    def over(self, divisor: "Estimate") -> "Estimate":
        other = divisor.reciprocal()
        if self.value is None or other.value is None:
            return self if self.value is None else other
        factors = {
            source: np.add(self.factors.get(source, 0), other.factors.get(source, 0))
            for source in [*self.factors, *other.factors]
        }
        return Estimate(
            self.value * other.value,
            factors if self.factors and other.factors else {},
            chosen=self.chosen or other.chosen,
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
            flags=tuple(dict.fromkeys(self.flags + other.flags)),
            misprint=self.misprint or other.misprint,
        )

    @property
    def has_interval(self) -> bool:
        rounds = min(map(len, self.factors.values()), default=0)
        return self.value is not None and rounds >= FEWEST_ROUNDS

    def interval(self) -> tuple[float, float] | None:
        """Welch's 95% interval on the logarithms. It is widened if necessary to contain the value,
        which comes from the pooled samples."""
        factors = self.factors.values()
        if self.value is None or not self.has_interval:
            return None
        variances = np.array([logs.var(ddof=1) / len(logs) for logs in factors])
        centre = sum(logs.mean() for logs in factors)
        half = 0.0
        if variances.sum() > 1e-30:
            degrees = np.array([len(logs) - 1 for logs in factors])
            freedom = variances.sum() ** 2 / (variances**2 / degrees).sum()
            half = special.stdtrit(freedom, (1 + _CONFIDENCE) / 2) * math.sqrt(variances.sum())
        return min(math.exp(centre - half), self.value), max(math.exp(centre + half), self.value)


def geometric_mean(estimates: Sequence[Estimate]) -> Estimate:
    """Factors with one source are averaged round by round. Estimates with no interval are assumed
    to scatter like the rest; if half or more have none, the mean has none either."""
    logs = np.log([estimate.value or math.nan for estimate in estimates])
    known = [estimate.has_interval for estimate in estimates]
    factors: dict[Hashable, Values] = {}
    for estimate in itertools.compress(estimates, known):
        for source, rounds in estimate.factors.items():
            factors[source] = factors.get(source, 0) + rounds / sum(known)
    if 2 * sum(known) <= len(estimates):
        return Estimate(math.exp(logs.mean()))
    factors[next(iter(factors))] += logs.mean() - logs[known].mean()
    return Estimate(math.exp(logs.mean()), factors)


def speedup_verdict(speedup: Estimate) -> str:
    """Faster or slower needs the whole interval beyond the margin; same needs all of it inside."""
    if speedup.value is None:
        return ""
    if (interval := speedup.interval()) is None:
        return "too few rounds"
    low, high = interval
    upper, lower = 1 + MARGIN, 1 / (1 + MARGIN)
    if low > upper:
        return "faster"
    if high < lower:
        return "slower"
    return "same" if lower <= low and high <= upper else "undecided"


def mean_bound(statistic: str, mean: float, stddev: float, samples: int) -> float:
    """An end of the normal 95% interval that treats every sample as independent."""
    sign = -1 if statistic == "mean_low" else 1
    return mean + sign * 1.96 * stddev / math.sqrt(samples)
