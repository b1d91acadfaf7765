"""The time and memory that each job of a run asks of a cluster, from the forecast."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cipherbench.model.cases import Case
from cipherbench.model.counters import REPLAYS
from cipherbench.study.forecast import Forecast
from cipherbench.study.profile_selection import marked_cases
from cipherbench.workflow.run import Target, profile_name, round_name

_MIB = 1 << 20
#: The forecast assumes a large GPU, and a job that runs out of time has to queue again.
_SLOWER = 5
#: Starting Python three times over a busy file system.
_START_MINUTES = 10
_BUILD_MINUTES = 30
#: Starting ncu for one case.
_NCU_S = 15
_PROCESS_MIB = 2048
_COMPILER_MIB = 1024
_MOST_COMPILERS = 32
#: The harness leaves a tenth of its memory free, and checks the output in buffers of its own.
_MEMORY_MARGIN = 1.5


@dataclass(frozen=True)
class Allocation:
    minutes: int
    mebibytes: int

    def within(self, minutes: int | None, mebibytes: int | None) -> "Allocation":
        return Allocation(
            min(self.minutes, minutes or self.minutes),
            min(self.mebibytes, mebibytes or self.mebibytes),
        )


def allocations(targets: Sequence[Target], cpus: int) -> dict[str, Allocation]:
    """By the job's name."""
    jobs = {}
    for index, target in enumerate(targets):
        forecast = Forecast(target.plan, cpus)
        for number in range(1, target.plan.protocol.rounds + 1):
            jobs[round_name(index, number)] = _round(forecast, target.cases, number)
        marked = marked_cases(target.plan.study.document, target.plan.catalogue)
        jobs[profile_name(index)] = _profile(forecast, set(marked).intersection(target.cases))
    return {
        "build": Allocation(
            _BUILD_MINUTES, _PROCESS_MIB + _COMPILER_MIB * min(cpus, _MOST_COMPILERS)
        ),
        # It asks again of the cases that memory was short for, and so needs a round's.
        "plan": Allocation(_START_MINUTES, max(one.mebibytes for one in jobs.values())),
        **jobs,
    }


def _round(forecast: Forecast, cases: Collection[Case], number: int) -> Allocation:
    """With some time to spare for a case that hangs."""
    slow_s = _SLOWER * forecast.whole_round_s(cases, number)
    hang_s = max((forecast.timeout_s(case, number) for case in cases), default=0)
    return _sized(slow_s + min(hang_s, slow_s + 600), forecast.memory(cases)[0])


def _profile(forecast: Forecast, cases: Collection[Case]) -> Allocation:
    """Between replays, ncu may keep a copy of the GPU's buffers on the host."""
    seconds = sum(_NCU_S + REPLAYS * forecast.sample_s(case) for case in cases)
    return _sized(_SLOWER * seconds, sum(forecast.memory(cases)))


def _sized(seconds: float, buffer_bytes: int) -> Allocation:
    return Allocation(
        _START_MINUTES + math.ceil(seconds / 60),
        _PROCESS_MIB + math.ceil(_MEMORY_MARGIN * buffer_bytes / _MIB),
    )
