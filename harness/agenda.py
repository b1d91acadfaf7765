"""What a run has left to do, from what its result set holds. Finding that out writes nothing."""

from dataclasses import dataclass, field, replace

from cipherbench.base.host import usable_cpus
from cipherbench.model.cases import Case, variants_for
from cipherbench.store.history import History
from cipherbench.store.profile_store import Missing, Profile
from cipherbench.study.forecast import Forecast
from cipherbench.study.targets import Target
from cipherbench.workflow.run import Run
from harness.build.binaries import Binaries
from harness.build.builds import Build
from harness.build.toolchain import Toolchain
from harness.measure.outstanding import impossible, is_settled, lacking_rounds, request_digest
from harness.measure.recording import plan_on
from harness.ncu.failures import not_timed
from harness.ncu.profiling import cases_to_profile
from harness.survey import Survey


@dataclass
class Agenda:
    toolchain: Toolchain | None = None
    #: Whether the plan job is needed: to store a study, or before any other job.
    plan: bool = False
    #: The studies that lack samples, and those that lack profiles, by their jobs' names.
    measure: list[str] = field(default_factory=list)
    profile: list[str] = field(default_factory=list)
    builds: dict[str, Build] = field(default_factory=dict)
    #: The forecast for all that is to be measured.
    seconds: float = 0

    @classmethod
    def of(cls, run: Run, survey: Survey) -> "Agenda":
        agenda = cls(survey.toolchain)
        for target in run.targets:
            agenda._add(run, target, survey)
        return agenda

    def _add(self, run: Run, target: Target, survey: Survey) -> None:
        plan = plan_on(run, target, survey.facts)
        protocol, forecast = plan.protocol, Forecast(plan, usable_cpus())
        journals = run.results.journals(plan)
        histories = journals.histories
        lacking = {}
        for case in target.cases:
            history = History() if run.force else histories[case.id]
            if not is_settled(history, protocol, run.id):
                lacking[case] = lacking_rounds(case, history, protocol)
        further = bool(protocol.extra_s and lacking) and (
            run.force or request_digest(plan, target) not in journals.concluded
        )
        # Any case may be measured beside one that lacks a round, or for an open answer.
        measured = list(lacking) if further or any(lacking.values()) else []
        profiled = [
            case
            for case, kept in cases_to_profile(run, target, plan).items()
            if lacking.get(case) or _could_change(kept, histories[case.id], survey)
        ]
        if measured:
            self.measure.append(target.name)
        if profiled:
            self.profile.append(target.name)
        if measured or profiled or not (run.results.exists and run.results.has_plan(plan)):
            self.plan = True
            needed = binaries_for(run, target, survey.toolchain, measured + profiled)
            self.builds |= {build.name: build for build in needed.builds}
        self.seconds += further * protocol.extra_s + sum(
            forecast.round_s(case, number)
            for case in measured
            if not impossible(case, survey.facts)
            for number in lacking[case]
        )


def _could_change(kept: Profile | Missing, history: History, survey: Survey) -> bool:
    """Whether the profile job might store anything else for a case that is not measured again."""
    return kept != (survey.no_ncu if history.status == "ok" else not_timed(history.reason))


def binaries_for(run: Run, target: Target, toolchain: Toolchain, cases: list[Case]) -> Binaries:
    variants = variants_for(cases, target.plan.variants)
    gpu_load = any(case.count("gpu_load") for case in cases)
    binaries = Binaries.of(toolchain, run.code, variants.values(), gpu_load)
    return replace(binaries, folder=run.work / "builds")
