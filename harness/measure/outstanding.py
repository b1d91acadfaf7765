"""What a study still lacks, so that a round with nothing to do starts no process."""

from cipherbench.base.host import usable_cpus
from cipherbench.model.cases import Case
from cipherbench.store.journal import Journals
from cipherbench.store.result_set import Facts
from cipherbench.study.forecast import Forecast
from cipherbench.study.plan import Plan
from cipherbench.workflow.run import RequestedStudy
from harness.measure.worker import Worker, round_fields
from loadgen.cpu import why_no_cpu_load


def missing_cases(
    plan: Plan, study: RequestedStudy, journals: Journals, round_number: int, run_id: str
) -> list[Case]:
    asked = set(study.cases)
    return [
        case
        for case in plan.cases
        if case.id in asked
        and round_number <= plan.protocol.rounds_for(case)
        and journals.histories[case.id].wants(round_number, run_id)
    ]


def impossible(case: Case, facts: Facts) -> str | None:
    """Why the case cannot run on this host, where that needs no asking."""
    if case.needs_gpu and (no_gpu := facts["hardware"]["no_gpu"]):
        return str(no_gpu)
    return why_no_cpu_load() if case.count("cpu_load") else None


class Outstanding:
    def __init__(
        self, plan: Plan, study: RequestedStudy, journals: Journals, facts: Facts, worker: Worker
    ) -> None:
        self.journals = journals
        self._facts = facts
        self._worker = worker
        self._study = study.name
        self._forecast = Forecast(plan, usable_cpus())
        self._missing = {
            number: missing_cases(plan, study, journals, number, facts["run"])
            for number in range(1, study.rounds + 1)
        }
        self._declined: dict[Case, bool] = {}

    def is_idle(self, round_number: int) -> bool:
        """Whether all that the round lacks was skipped last time, and would be again."""
        cases = self._missing[round_number]
        return all(map(self._was_skipped, cases)) and all(map(self._is_declined, cases))

    def all_idle(self) -> bool:
        return all(map(self.is_idle, self._missing))

    def seconds(self, round_number: int) -> float:
        cases = (case for case in self._missing[round_number] if not impossible(case, self._facts))
        return sum(self._forecast.round_s(case, round_number) for case in cases)

    def _was_skipped(self, case: Case) -> bool:
        records = self.journals.histories[case.id].records
        return bool(records) and records[-1]["status"] == "skipped"

    def _is_declined(self, case: Case) -> bool:
        """Memory may have come free, say, and only the harness knows. It takes no sample."""
        if case not in self._declined:
            if reason := impossible(case, self._facts):
                last = self.journals.histories[case.id].records[-1]
                self._declined[case] = last["reason"] == reason
            else:
                fields = round_fields(case, self._study, 1) | {"sampling": {"samples": 0}}
                answer = self._worker.ask("measure", fields, self._forecast.timeout_s(case, 1))
                self._declined[case] = answer.get("cause") == "declined"
        return self._declined[case]
