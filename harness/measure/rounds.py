"""The measure job: hands the harness what one study lacks, round by round, and journals what it
answers."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from cipherbench.base.errors import ToolError
from cipherbench.base.host import usable_cpus
from cipherbench.model.cases import Case
from cipherbench.store import journal
from cipherbench.study.forecast import Forecast
from cipherbench.study.targets import Target
from cipherbench.workflow.job_frame import report_progress, wait_for_host
from cipherbench.workflow.run import Run
from harness.build.binaries import Binaries
from harness.measure.facts import host_facts, refuse_another_gpu
from harness.measure.outstanding import impossible, is_settled, lacking_rounds
from harness.measure.recording import store_study
from harness.measure.worker import Answer, Worker, round_fields
from loadgen.gpu import Gpu
from loadgen.levels import Level, hold
from loadgen.process import LoadUnavailableError


class Rounds:
    def __init__(self, run: Run, target: Target, binaries: Binaries) -> None:
        self._run = run
        self._binaries = binaries
        self._worker = Worker(binaries, run.device, run.folder)
        self._facts = run.shared("facts")
        with self._worker:  # on a cluster, this need not be the node that was surveyed
            self._note_host()
        self._plan = store_study(run, target, self._facts)
        self._histories = run.results.journals(self._plan).histories
        self._forecast = Forecast(self._plan, usable_cpus())
        self._lacking = {
            case: lacking_rounds(case, self._histories[case.id], self._plan.protocol)
            for case in target.cases
        }

    def measure(self) -> None:
        numbers = sorted({number for rounds in self._lacking.values() for number in rounds})
        for self._number in numbers:
            name = self._run.results.journal_file(self._plan.name, self._run.id, self._number)
            self._file = journal.unsealed(name)
            if cases := self._possible_cases():
                doing = f"{self._plan.name}, round {self._number} of {numbers[-1]}"
                with wait_for_host(self._run, doing, measuring=True), self._worker:
                    self._round(cases)
            journal.seal(self._file)

    def _possible_cases(self) -> list[Case]:
        """Those of this round. The others are skipped here, which needs no process and no lock."""
        cases = []
        for case, rounds in self._lacking.items():
            history, protocol = self._histories[case.id], self._plan.protocol
            if self._number in rounds and not is_settled(history, protocol, self._run.id):
                if reason := impossible(case, self._facts):
                    self._record(case, _skipped("declined", reason))
                else:
                    cases.append(case)
        return cases

    def _round(self, cases: list[Case]) -> None:
        cpus, gpu = self._facts["hardware"]["cpus"], self._note_host()
        if cpus != self._facts["hardware"]["cpus"]:
            raise ToolError("the usable CPUs have changed during the run; start it again")
        self._run.results.record_run(self._facts)
        shuffler = random.Random(f"{self._plan.name} {self._number}")
        levels: dict[Level, list[Case]] = defaultdict(list)
        for case in cases:
            levels[Level.of(case)].append(case)
        for level in shuffler.sample(list(levels), len(levels)):
            self._under(level, shuffler.sample(levels[level], len(levels[level])), gpu)

    def _note_host(self) -> Gpu | None:
        """Brings the run's facts up to date, and returns the GPU that the harness has."""
        described, warnings = self._worker.describe(), self._facts["warnings"]
        now = host_facts(described, self._facts["toolkit"]["architectures"])
        refuse_another_gpu(self._run.results, now)
        new = [warning for warning in now["warnings"] if warning not in warnings]
        for warning in new:
            report_progress(self._run, notice=f"Warning: {warning}")
        self._facts |= now | {"warnings": warnings + new}
        self._run.share("facts", self._facts)
        if not now["hardware"]["gpu"]:
            return None
        load = self._binaries.gpu_load
        program = self._binaries.folder / load.name if load else None
        return Gpu(self._run.device, described["gpu"]["uuid"], program)

    def _sampling(self, case: Case) -> dict[str, float]:
        samples = self._lacking[case][self._number]
        return self._plan.protocol.sampling(case, self._number) | {"samples": samples}

    def _under(self, level: Level, cases: list[Case], gpu: Gpu | None) -> None:
        """If the load cannot start, or dies, the cases that are left are skipped."""
        left = set(cases)
        try:
            with hold(level, gpu) as held:
                self._append(level, held.read(calibrate=True))
                for case, answer in self._measure(cases):
                    held.require_alive()
                    self._finish(case, answer)
                    left.remove(case)
                if level.loaded:
                    self._append(level, held.read())
        except LoadUnavailableError as error:
            for case in left:
                self._finish(case, _skipped("unavailable", str(error)))

    def _measure(self, cases: Iterable[Case]) -> Iterator[tuple[Case, Answer]]:
        """Cold cases are only estimated at first. They run last, with no other context alive."""
        cold: list[tuple[Case, float]] = []
        for case in cases:
            sampling = self._sampling(case)
            measured = self._histories[case.id].measured
            if measured:  # a case near the limit must not lose its later rounds to noise
                sampling["limit_s"] = 0
            if case.axes["process"] == "warm":
                yield case, self._ask(case, sampling)
                continue
            answer = measured[-1] if measured else self._ask(case, sampling | {"samples": 0})
            if answer["status"] == "ok":
                cold.append((case, answer["estimate_s"]))
            else:
                yield case, answer
        for case, estimate_s in cold:
            yield case, self._cold_samples(case, estimate_s)

    def _cold_samples(self, case: Case, estimate_s: float) -> Answer:
        sampling = self._sampling(case)
        started = time.monotonic()
        answers: list[Answer] = []
        for _ in range(int(sampling["samples"])):
            self._worker.stop()
            answers.append(self._ask(case, {"samples": 1, "cold": True}))
            self._worker.stop()
            if answers[-1]["status"] != "ok":
                return answers[-1]
            if 0 < sampling["budget_s"] < time.monotonic() - started:
                break
        joined: Answer = answers[0] | {"estimate_s": estimate_s}
        joined["ns"] = {
            phase: [answer["ns"][phase][0] for answer in answers] for phase in joined["ns"]
        }
        for key in {"gpu_clock_mhz", "throttle_reasons"} & joined.keys():
            joined[key] = [answer.get(key, [None])[0] for answer in answers]
        return joined

    def _ask(self, case: Case, sampling: dict[str, Any]) -> Answer:
        fields = round_fields(case, self._plan.name, self._number)
        timeout_s = self._forecast.timeout_s(case, self._number)
        answer = self._worker.ask("measure", fields | {"sampling": sampling}, timeout_s)
        if answer["status"] == "ok" and "threads" in fields:
            answer["resolved"]["threads"] = fields["threads"]
        return answer

    def _finish(self, case: Case, answer: Answer) -> None:
        self._record(case, answer)
        report_progress(self._run, done=self._forecast.round_s(case, self._number))

    def _record(self, case: Case, answer: Answer) -> None:
        identity = {"case": case.id, "fingerprint": self._plan.fingerprints[case.id]}
        record = self._append(Level.of(case), identity | answer | {"asked": self._sampling(case)})
        self._histories[case.id].records.append(record)

    def _append(self, level: Level, fields: dict[str, Any]) -> journal.Record:
        when = {"run": self._run.id, "round": self._number, "time": round(time.time(), 3)}
        journal.append(self._file, record := when | {"level": level.name} | fields)
        return record


def _skipped(cause: str, reason: str) -> Answer:
    return {"status": "skipped", "cause": cause, "reason": reason}
