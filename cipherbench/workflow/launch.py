"""`cipherbench run`: starts Snakemake on the Snakefile, or says what that would take."""

import sys
from collections.abc import Sequence

from cipherbench.base.errors import InputError
from cipherbench.base.files import read_json
from cipherbench.base.host import usable_cpus
from cipherbench.base.terminal import console, print_table
from cipherbench.base.units import approximate_size, format_duration
from cipherbench.study.forecast import Forecast
from cipherbench.study.targets import Target
from cipherbench.workflow.outcome import has_report, print_outcome
from cipherbench.workflow.places import folder_of_links
from cipherbench.workflow.progress import follow
from cipherbench.workflow.run import Run
from cipherbench.workflow.snakemake_process import Snakemake


def print_forecast(targets: Sequence[Target]) -> None:
    rows = []
    total_s = 0.0
    for target in targets:
        forecast, protocol = Forecast(target.plan, usable_cpus()), target.plan.protocol
        seconds = forecast.study_s(target.cases)
        total_s += seconds
        host, gpu = map(approximate_size, forecast.memory(target.cases))
        cases = len(target.cases)
        rows.append([target.plan.name, cases, protocol.rounds, format_duration(seconds), host, gpu])
    print_table(["Study", "Cases", "Rounds", "Estimated time", "Host memory", "GPU memory"], rows)
    print(
        f"{sum(len(target.cases) for target in targets)} cases, estimated at "
        f"{format_duration(total_s)} from scratch with a large GPU and {usable_cpus()} CPUs."
    )


def show_progress(workflows: Sequence[Snakemake]) -> None:
    errors = console(stderr=True)
    try:
        follow(workflows, errors)
    except KeyboardInterrupt:
        errors.print("Stopped. The same command resumes where this run ended.")
        raise


def conclude(workflow: Snakemake, extra: Sequence[str]) -> int:
    """Prints how a workflow that was to make the report has ended, and returns the exit status."""
    if error := workflow.error():
        raise error
    run, log = workflow.run, workflow.log()
    rendered = has_report(run) and read_json(run.outcome_file)["run"] == run.id
    if extra and not rendered:  # they may have asked for something else, such as --dag
        print("\n".join(log), file=sys.stderr if run.as_json else sys.stdout)
        if not (has_report(run) and any("Nothing to be done" in line for line in log)):
            if run.gated or run.as_json:
                raise InputError("--json and the gate need the report, and Snakemake made none")
            return 0
    return print_outcome(run)


def run_workflow(run: Run, extra: Sequence[str]) -> int:
    with run.begun(), folder_of_links(run) as folder:
        with Snakemake(run, folder, ["report"], ["--cores", "all", *extra]) as workflow:
            show_progress([workflow])
        return conclude(workflow, extra)
