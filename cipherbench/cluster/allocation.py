"""The time and memory that each job of a run asks of a cluster, from the forecast."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cipherbench.model.cases import Case
from cipherbench.model.counters import REPLAYS
from cipherbench.study.forecast import Forecast
from cipherbench.study.profile_selection import marked_cases
from cipherbench.study.targets import Target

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
    for target in targets:
        forecast = Forecast(target.plan, cpus)
        marked = marked_cases(target.plan.study.document, target.plan.catalogue)
        jobs[f"measure {target.name}"] = _measure(forecast, target.cases)
        jobs[f"profile {target.name}"] = _profile(forecast, set(marked).intersection(target.cases))
    compilers_mib = _COMPILER_MIB * min(cpus, _MOST_COMPILERS)
    return jobs | {"survey": Allocation(_BUILD_MINUTES, _PROCESS_MIB + compilers_mib)}


def _measure(forecast: Forecast, cases: Collection[Case]) -> Allocation:
    """With some time to spare for a case that hangs."""
    slow_s = _SLOWER * forecast.study_s(cases)
    hang_s = max((forecast.timeout_s(case, 1) for case in cases), default=0)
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
