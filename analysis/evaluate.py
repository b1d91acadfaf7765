"""From a quantity to an estimate, out of measured samples or published numbers alike."""

from dataclasses import replace
from typing import Protocol

import numpy as np
from scipy import optimize

from analysis.estimates import Estimate, Values
from cipherbench.model.cases import Case
from cipherbench.study.catalogue import Catalogue
from cipherbench.study.quantities import Quantity, Side

NOT_PLANNED = "not in this preset"
_FEWEST_FORECAST_SIZES = 3


class Source(Protocol):
    catalogue: Catalogue

    def read(self, case: Case, side: Side, rounds: slice = ..., /) -> Estimate: ...

    def forecast(self, side: Side) -> Estimate: ...


def evaluate(quantity: Quantity, source: Source) -> Estimate:
    """In seconds, in bytes a second, or as a plain ratio."""
    estimate = _side(quantity.side, source)
    if quantity.other is None:
        return estimate
    ratio = estimate.over(_side(quantity.other, source))
    inverted = quantity.show == "speedup" and not _is_rate(quantity.side, source)
    return ratio.reciprocal() if inverted else ratio


def _is_rate(side: Side, source: Source) -> bool:
    return source.catalogue.vocabulary.metrics[side.metric].rate


def _side(side: Side, source: Source) -> Estimate:
    if side.forecast_from:
        return source.forecast(side)
    candidates = source.catalogue.candidates(side)
    if not candidates:
        return Estimate(None, reason=NOT_PLANNED)
    if len(candidates) == 1:
        return source.read(next(iter(candidates)), side)
    # Choosing and estimating on the same samples would flatter whichever was lucky.
    ranking = replace(side, statistic="median" if side.statistic == "median" else "mean")
    best = side.choice is None or side.choice.best
    key = source, best, ranking.metric, ranking.statistic, ranking.round
    if key not in candidates.winners:
        first = {case: source.read(case, ranking, slice(1)) for case in candidates}
        scores = {case: one.value for case, one in first.items() if one.value is not None}
        pick = max if best == _is_rate(side, source) else min
        candidates.winners[key] = pick(scores, key=lambda one: scores[one], default=None)
    if (case := candidates.winners[key]) is None:
        return source.read(next(iter(candidates)), ranking, slice(1))
    return replace(source.read(case, side, slice(1, None)), chosen=candidates[case])


def linear_forecast(side: Side, source: Source) -> Estimate:
    catalogue = source.catalogue
    if not catalogue.vocabulary.metrics[side.metric].timed:
        return Estimate(None, reason="only a time or a throughput can be forecast")
    target = catalogue.identify(side.where)
    plain = replace(side, forecast_from=None)
    found = {case: source.read(case, plain) for case in catalogue.basis(side)}
    basis = {case: one for case, one in found.items() if one.value}
    if len(basis) < _FEWEST_FORECAST_SIZES:
        reasons = (one.reason for one in found.values() if one.reason)
        return Estimate(None, reason=next(reasons, "too few sizes to forecast from"))
    rate = _is_rate(side, source)
    times = [one.reciprocal(c.bytes_in_sample) if rate else one for c, one in basis.items()]
    sizes = np.array([case.size for case in basis], dtype=float)
    value = _line_at(target.size, sizes, np.array([one.value for one in times]))
    result = Estimate(value)
    if all(one.factors for one in times):
        rounds = zip(
            *(np.exp(logs) for one in times for logs in one.factors.values()), strict=False
        )
        each = [_line_at(target.size, sizes, np.array(one)) for one in rounds]
        result = Estimate.from_rounds(value, np.array(each), tuple(basis))
    return result.reciprocal(target.bytes_in_sample) if rate else result


def _line_at(size: int, sizes: Values, times: Values) -> float:
    """A fixed cost plus a cost for each byte, neither negative; variance grows with the time."""
    weights = 1 / np.sqrt(times)
    design = np.column_stack([np.ones_like(sizes), sizes / sizes.max()])
    (fixed, slope), _ = optimize.nnls(design * weights[:, None], times * weights)
    return float(fixed + slope * size / sizes.max())
