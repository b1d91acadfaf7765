"""What a reader asks of a machine first, from whichever cases its set holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from analysis.grids import break_even
from analysis.readings import SPEEDUP, Reading
from analysis.speeds import CPU, HOST_TO_HOST, Speed, by_size, fastest
from cipherbench.model.algorithms import ALGORITHMS, Algorithm

#: Less data than this may lie in a cache, and so counts only where no more was measured.
BULK_BYTES = 256 * 2**20
ONE_THREAD, MANY_THREADS = "one CPU thread", "several CPU threads"


@dataclass(frozen=True)
class Offloading:
    """The fastest way through the GPU, against the fastest on the CPU at the same sizes."""

    gpu: Speed
    cpu: Speed
    #: From what size it pays, if it does.
    finding: str
    #: At the largest size that both have, which is that of the two cases.
    speedup: Reading


def bulk(speeds: Sequence[Speed]) -> list[Speed]:
    least = min(BULK_BYTES, max(speed.case.size for speed in speeds))
    return [speed for speed in speeds if speed.case.size >= least]


def by_algorithm(speeds: Iterable[Speed]) -> dict[Algorithm, dict[str, list[Speed]]]:
    """The plain cases that were measured, by algorithm and kind."""
    groups: dict[Algorithm, dict[str, list[Speed]]] = defaultdict(lambda: defaultdict(list))
    for speed in speeds:
        if speed.plain and speed.status == "ok":
            groups[speed.case.algorithm][speed.kind].append(speed)
    return {one: dict(groups[one]) for one in ALGORITHMS.values() if one in groups}


def best_throughputs(speeds: Iterable[Speed]) -> dict[Algorithm, dict[str, Speed]]:
    return {
        algorithm: {kind: fastest(bulk(found)) for kind, found in kinds.items()}
        for algorithm, kinds in by_algorithm(speeds).items()
    }


def offloading(speeds: Iterable[Speed]) -> dict[Algorithm, dict[str, Offloading]]:
    """By algorithm, and by what the GPU stands against."""
    answers: dict[Algorithm, dict[str, Offloading]] = defaultdict(dict)
    for algorithm, kinds in by_algorithm(speeds).items():
        gpu, cpu = ([*filter(_one_job, kinds.get(kind, []))] for kind in (HOST_TO_HOST, CPU))
        # To beat slow code that a paper happened to use is no reason to offload: so several threads
        # are a rival only if they beat one.
        alone = [one for one in cpu if _rival(one) == ONE_THREAD]
        for best in dict.fromkeys(fastest(some) for some in (alone, cpu) if some):
            rival, variant = _rival(best), best.case.variant
            same = [one for one in cpu if (one.case.variant, _rival(one)) == (variant, rival)]
            if answer := _offloading(gpu, same):
                answers[algorithm][rival] = answer
    return dict(answers)


def leading(answers: Mapping[Algorithm, dict[str, Offloading]]) -> dict[str, Offloading]:
    """Those of the algorithm that is fastest through the GPU, in bulk if any was measured so."""
    through_gpu = [one.gpu for found in answers.values() for one in found.values()]
    return answers[fastest(bulk(through_gpu)).case.algorithm] if through_gpu else {}


def _one_job(speed: Speed) -> bool:
    """One pass over one buffer, by the GPU or by the CPU alone."""
    case = speed.case
    return case.bytes_in_sample == case.size and case.axes.get("transfer") != "split"


def _rival(speed: Speed) -> str:
    return ONE_THREAD if speed.case.axes.get("threads", 1) == 1 else MANY_THREADS


def _offloading(gpu: Sequence[Speed], cpu: Sequence[Speed]) -> Offloading | None:
    """The GPU's fastest series that has a rival in its own study, and its fastest rival there."""
    rivals = _fastest_first(cpu)
    for ours in _fastest_first(gpu):
        for theirs in rivals:
            sizes = [size for size in ours if size in theirs and _alike(ours[size], theirs[size])]
            # One size says nothing of a break-even, unless one is all that there is.
            if len(sizes) >= min(2, len(ours)):
                ratios = (ours[size].estimate().over(theirs[size].estimate()) for size in sizes)
                speedups = [Reading.of(ratio, SPEEDUP) for ratio in ratios]
                finding = break_even(sizes, speedups)
                return Offloading(ours[sizes[-1]], theirs[sizes[-1]], finding, speedups[-1])
    return None


def _fastest_first(speeds: Sequence[Speed]) -> list[dict[int, Speed]]:
    """By the first round at the largest size; series of several sizes come before lone cases."""

    def rank(series: dict[int, Speed]) -> tuple[bool, float]:
        return len(series) > 1, series[max(series)].estimate(slice(1)).value or 0

    return sorted(by_size(speeds), key=rank, reverse=True)


def _alike(one: Speed, other: Speed) -> bool:
    work = ("direction", "message_size", "message_lengths")
    same_work = all(one.case.axes.get(axis) == other.case.axes.get(axis) for axis in work)
    return one.study == other.study and same_work
