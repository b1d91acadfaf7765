"""One round of one study: hands the harness the missing cases, and journals what it answers."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cipherbench.base.files import read_json, write_json
from cipherbench.base.host import usable_cpus
from cipherbench.model.cases import Case
from cipherbench.store import journal
from cipherbench.study.forecast import Forecast
from cipherbench.workflow.job_frame import tell
from cipherbench.workflow.run import RequestedStudy, Run
from harness.measure.facts import host_facts, refuse_another_gpu
from harness.measure.outstanding import impossible, missing_cases
from harness.measure.worker import Answer, Worker, round_fields
from loadgen.gpu import Gpu
from loadgen.levels import Level, hold
from loadgen.process import LoadUnavailableError


class Round:
    def __init__(self, run: Run, study: RequestedStudy, number: int) -> None:
        self._run = run
        self._request = run.request
        self._study = study
        self._number = number
        self._plan = run.results.plan(study.name)
        self._journals = run.results.journals(self._plan)
        self._forecast = Forecast(self._plan, usable_cpus())
        self._file = journal.unsealed(
            run.results.journal_file(study.name, self._request.id, number)
        )
        self._shared = read_json(run.facts_file)
        self._harness = Path(self._shared["harness"])
        self.cases = missing_cases(self._plan, study, self._journals, number, self._request.id)

    def skip_the_impossible(self) -> None:
        """Needs no process, and no turn on the machine."""
        reasons = {case: impossible(case, self._shared["facts"]) for case in self.cases}
        for case, reason in reasons.items():
            if reason:
                self._record(case, _skipped(reason))
        self.cases = [case for case, reason in reasons.items() if not reason]

    def measure(self) -> None:
        shuffler = random.Random(f"{self._study.name} {self._number}")
        levels: dict[Level, list[Case]] = defaultdict(list)
        for case in self.cases:
            levels[Level.of(case)].append(case)
        with Worker(self._harness, self._request.device, self._run.work) as worker:
            gpu = self._record_host(worker.describe())
            for level in shuffler.sample(list(levels), len(levels)):
                self._under(level, shuffler.sample(levels[level], len(levels[level])), worker, gpu)

    def close(self) -> None:
        journal.seal(self._file)

    def _record_host(self, described: Answer) -> Gpu | None:
        """Returns the GPU that this round's harness has. On a cluster it need not be the plan's."""
        planned = self._shared["facts"]
        facts = planned | host_facts(described, planned["toolkit"]["architectures"])
        refuse_another_gpu(self._run.results, facts)
        new = [warning for warning in facts["warnings"] if warning not in planned["warnings"]]
        facts["warnings"] = planned["warnings"] + new
        for warning in new:
            tell(self._run, notice=f"Warning: {warning}")
        write_json(self._run.facts_file, self._shared | {"facts": facts})
        self._run.results.record_run(facts)
        if not facts["hardware"]["gpu"]:
            return None
        program = self._harness.with_name("cipherbench-gpu-load")
        return Gpu(self._request.device, described["gpu"]["uuid"], program)

    def _under(self, level: Level, cases: list[Case], worker: Worker, gpu: Gpu | None) -> None:
        """If the load cannot start, or dies, the cases that are left are skipped."""
        left = set(cases)
        try:
            with hold(level, gpu) as held:
                self._append(level, held.read(calibrate=True))
                for case, answer in self._measure(cases, worker):
                    held.require_alive()
                    self._finish(case, answer)
                    left.remove(case)
                if level.loaded:
                    self._append(level, held.read())
        except LoadUnavailableError as error:
            for case in left:
                self._finish(case, _skipped(str(error)))

    def _measure(self, cases: Iterable[Case], worker: Worker) -> Iterator[tuple[Case, Answer]]:
        """Cold cases are only estimated at first. They run last, with no other context alive."""
        cold: list[tuple[Case, float]] = []
        for case in cases:
            sampling = self._plan.protocol.sampling(case, self._number)
            measured = self._journals.histories[case.id].measured
            if measured:  # a case near the limit must not lose its later rounds to noise
                sampling["limit_s"] = 0
            if case.axes["process"] == "warm":
                yield case, self._ask(worker, case, sampling)
                continue
            answer = (
                measured[-1] if measured else self._ask(worker, case, sampling | {"samples": 0})
            )
            if answer["status"] == "ok":
                cold.append((case, answer["estimate_s"]))
            else:
                yield case, answer
        for case, estimate_s in cold:
            yield case, self._cold_samples(worker, case, estimate_s)

    def _cold_samples(self, worker: Worker, case: Case, estimate_s: float) -> Answer:
        sampling = self._plan.protocol.sampling(case, self._number)
        started = time.monotonic()
        answers: list[Answer] = []
        for _ in range(int(sampling["samples"])):
            worker.stop()
            answers.append(self._ask(worker, case, {"samples": 1, "cold": True}))
            worker.stop()
            if answers[-1]["status"] != "ok":
                return answers[-1]
            if 0 < sampling["budget_s"] < time.monotonic() - started:
                break
        joined: Answer = answers[0] | {"estimate_s": estimate_s}
        joined["ns"] = {phase: [a["ns"][phase][0] for a in answers] for phase in joined["ns"]}
        for key in {"gpu_clock_mhz", "throttle_reasons"} & joined.keys():
            joined[key] = [answer.get(key, [None])[0] for answer in answers]
        return joined

    def _ask(self, worker: Worker, case: Case, sampling: dict[str, Any]) -> Answer:
        fields = round_fields(case, self._study.name, self._number)
        timeout_s = self._forecast.timeout_s(case, self._number)
        answer = worker.ask("measure", fields | {"sampling": sampling}, timeout_s)
        if answer["status"] == "ok" and "threads" in fields:
            answer["resolved"]["threads"] = fields["threads"]
        return answer

    def _finish(self, case: Case, answer: Answer) -> None:
        self._record(case, answer)
        tell(self._run, done=self._forecast.round_s(case, self._number))

    def _record(self, case: Case, answer: Answer) -> None:
        earlier = self._journals.histories[case.id].records
        if answer["status"] == "skipped" and earlier and earlier[-1].items() >= answer.items():
            return
        identity = {"case": case.id, "fingerprint": self._plan.fingerprints[case.id]}
        self._append(Level.of(case), identity | answer)

    def _append(self, level: Level, fields: dict[str, Any]) -> None:
        when = {"run": self._request.id, "round": self._number, "time": round(time.time(), 3)}
        journal.append(self._file, when | {"level": level.name} | fields)


def _skipped(reason: str) -> Answer:
    return {"status": "skipped", "cause": "declined", "reason": reason}
