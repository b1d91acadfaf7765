"""The Snakefile's profile job: the counters of one study's marked cases. A case that gets none is
given the reason instead, and nothing here fails a run."""

import functools
import time
from pathlib import Path
from typing import Any

from cipherbench.base.files import read_json
from cipherbench.base.host import usable_cpus, usable_memory
from cipherbench.model.cases import Case
from cipherbench.model.counters import REPLAYS
from cipherbench.store.journal import History
from cipherbench.store.profile_store import Missing, Profile, ProfileStore
from cipherbench.study.forecast import Forecast
from cipherbench.study.plan import Plan
from cipherbench.study.profile_selection import marked_cases
from cipherbench.workflow.job_frame import tell, turn
from cipherbench.workflow.run import RequestedStudy, Run
from harness.measure.worker import case_fields
from harness.ncu import failures
from harness.ncu.failures import NoProfileError
from harness.ncu.program import RECIPE, Ncu, profile_of

#: After this many, it is likelier that ncu hangs than that each case is too slow.
_MOST_TIMEOUTS = 2


def profile_job(run: Run, index: int) -> None:
    Profiling(run, run.request.studies[index]).fill()


def without_counters(run: Run, study: RequestedStudy, plan: Plan) -> dict[Case, Profile | Missing]:
    """The marked cases that the run asks for, each with what the result set keeps instead."""
    store, asked = ProfileStore(run.results, plan), set(study.cases)
    marked = marked_cases(plan.study.document, plan.catalogue)
    kept = {case: store.read(case) for case in marked if case.id in asked}
    return {
        case: one
        for case, one in kept.items()
        if not (isinstance(one, Profile) and one.recipe == RECIPE)
    }


def job_of(case: Case) -> dict[str, Any]:
    """One verified sample, with no warm-up and no gate. A cold case also prepares only once."""
    return case_fields(case, seed=int(case.id, 16)) | {
        "action": "verify",
        "sampling": {"cold": True},
        "cpus": usable_cpus(),
        "host_memory_limit": usable_memory(),
        "spawned_ns": time.monotonic_ns(),
    }


class Profiling:
    def __init__(self, run: Run, study: RequestedStudy) -> None:
        self._run = run
        self._study = study
        self._plan = run.results.plan(study.name)
        self._store = ProfileStore(run.results, self._plan)
        self._shared = read_json(run.facts_file)
        self._reasons: dict[str, None] = {}

    @functools.cached_property
    def _histories(self) -> dict[str, History]:
        """Slow to read, and not needed where no profile is lacking."""
        return self._run.results.journals(self._plan).histories

    def fill(self) -> None:
        cases = []
        for case in without_counters(self._run, self._study, self._plan):
            history = self._histories[case.id]
            if history.status == "ok" and self._shared["facts"]["hardware"]["gpu"]:
                cases.append(case)
            elif history.records and history.status != "ok":
                self._store.explain(case, failures.not_timed(history.reason))
        try:
            if cases:
                self._collect_each(Ncu.find(), cases)
        except NoProfileError as error:
            for case in cases:
                self._explain(case, error.missing)
        for reason in self._reasons:
            tell(self._run, notice=f"{self._study.name}: profiles are missing. {reason}")

    def _collect_each(self, ncu: Ncu, left: list[Case]) -> None:
        """Takes each case off the list as it is settled. Raises what would befall the rest."""
        version, timeouts = ncu.version(), 0
        with turn(self._run, f"{self._study.name}, profiling", measuring=True):
            while left:
                try:
                    self._collect(ncu, version, left[0])
                except NoProfileError as error:
                    timeouts += error.missing.cause == "timeout"
                    if error.holds_for_all:
                        raise
                    self._explain(left[0], error.missing)
                del left[0]
                if timeouts == _MOST_TIMEOUTS:
                    raise NoProfileError(failures.GIVEN_UP)

    def _collect(self, ncu: Ncu, version: str, case: Case) -> None:
        files = {"scratch": self._run.work}
        if name := case.axes["input"]:
            files["input_file"] = Path(self._study.inputs[str(name)])
        launches, report = ncu.collect(
            [self._shared["harness"], str(self._run.request.device)],
            job_of(case),
            files,
            self._shared["facts"]["hardware"]["gpu"]["compute_capability"],
            self._limit_s(case),
            self._run.work / "profiles" / f"{self._study.name}-{case.id}.log",
        )
        self._store.keep(case, profile_of(launches, version), report)

    def _limit_s(self, case: Case) -> float:
        if chosen := self._plan.protocol.timeout_s:
            return chosen
        sample_s: float = self._histories[case.id].measured[-1]["estimate_s"]
        return Forecast(self._plan, usable_cpus()).timeout_s(case, 1) + REPLAYS * sample_s

    def _explain(self, case: Case, missing: Missing) -> None:
        self._store.explain(case, missing)
        if missing != failures.TURNED_OFF:
            self._reasons[f"{missing.reason} {missing.remedy}"] = None
