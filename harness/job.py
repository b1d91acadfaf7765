"""The Snakefile's build, plan, measure and profile jobs."""

import sys
from contextlib import ExitStack

from cipherbench.base.errors import InputError
from cipherbench.base.files import read_json, write_json, write_text
from cipherbench.base.host import leaving_no_process
from cipherbench.store import journal
from cipherbench.store.result_set import Facts
from cipherbench.study.plan import Plan
from cipherbench.workflow.job_frame import job, tell, turn
from cipherbench.workflow.run import Run, round_name
from harness.build.toolchain import Toolchain
from harness.check.own_kernels import harness_for, keep_sources
from harness.measure.facts import gather_facts, refuse_another_gpu
from harness.measure.fingerprints import fingerprints
from harness.measure.outstanding import Outstanding
from harness.measure.rounds import Round
from harness.measure.worker import Worker
from harness.ncu.profile_needs import ProfileNeeds
from harness.ncu.profiling import profile_job


def build_job(run: Run) -> None:
    with turn(run, "building"), leaving_no_process():
        harness_for(run, Toolchain.find())


def plan_job(run: Run) -> None:
    request, results = run.request, run.results
    toolchain = Toolchain.find()
    with turn(run, "planning"), ExitStack() as stack:
        harness = harness_for(run, toolchain)
        worker = stack.enter_context(Worker(harness, request.device, run.work))
        facts = {"run": request.id, **gather_facts(toolchain, worker.describe())}
        _admit(run, facts)
        write_json(run.facts_file, {"facts": facts, "harness": str(harness)})
        keep_sources(run)
        for left_open in results.folder.glob("journals/*/*.jsonl"):
            journal.seal(left_open)

        total_s, profiles = 0.0, ProfileNeeds(run)
        for index, study in enumerate(request.studies):
            plan = Plan.from_json(read_json(run.plan_file(index)))
            plan.fingerprints = fingerprints(plan, facts, study.inputs)
            _announce_replacement(run, plan)
            results.store_plan(plan)
            outstanding = Outstanding(plan, study, results.journals(plan), facts, worker)
            for number in range(1, study.rounds + 1):
                if outstanding.is_idle(number):
                    write_text(run.idle_file(round_name(index, number)), "")
                else:
                    total_s += outstanding.seconds(number)
            profiles.note(index, study, plan, outstanding)
    profiles.save()
    tell(run, total=total_s)


def _admit(run: Run, facts: Facts) -> None:
    """Refuses a machine that does not suit the request or the result set."""
    device, no_gpu = run.request.device, facts["hardware"]["no_gpu"]
    if device and no_gpu:
        raise InputError(f"--device {device}: {no_gpu}")
    if run.results.exists:
        refuse_another_gpu(run.results, facts)
    else:
        run.results.record_run(facts)
    if no_gpu and run.cluster_file.is_file() and read_json(run.cluster_file)["asks_for_gpu"]:
        tell(run, notice=f"Warning: the job asked for a GPU, and has {no_gpu}.")
    for warning in facts["warnings"]:
        tell(run, notice=f"Warning: {warning}")


def _announce_replacement(run: Run, plan: Plan) -> None:
    if not run.results.plan_file(plan.name).is_file():
        return
    before = run.results.plan(plan.name)
    if before.fingerprints.items() <= plan.fingerprints.items():
        return
    lost = sum(
        bool(history.measured) and plan.fingerprints.get(case) != before.fingerprints[case]
        for case, history in run.results.journals(before).histories.items()
    )
    if lost:
        why = "the study, a source file or the toolkit has changed"
        if before.preset != plan.preset:
            why = f"they are from the {before.preset} preset"
        notice = f"{plan.name}: {lost} earlier cases leave the summary, since {why}."
        tell(run, notice=f"{notice} Their samples stay in the journals.")


def measure_job(run: Run, index: int, number: int) -> None:
    study = run.request.studies[index]
    this_round = Round(run, study, number)
    this_round.skip_the_impossible()
    if this_round.cases:
        with turn(run, f"{study.name}, round {number} of {study.rounds}", measuring=True):
            this_round.measure()
    this_round.close()


if __name__ == "__main__":
    with job() as current:
        match sys.argv[1:]:
            case ["build"]:
                build_job(current)
            case ["plan"]:
                plan_job(current)
            case ["measure", study_index, round_number]:
                measure_job(current, int(study_index), int(round_number))
            case ["profile", study_index]:
                profile_job(current, int(study_index))
                ProfileNeeds(current).spare_others(current.request.studies[int(study_index)])
            case other:
                raise InputError(f"there is no job {other}")
