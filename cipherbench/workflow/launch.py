"""`cipherbench run`: starts Snakemake on the Snakefile, or says what that would take."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cipherbench.base.errors import InputError
from cipherbench.base.host import file_lock, usable_cpus
from cipherbench.base.terminal import console, print_table
from cipherbench.base.units import approximate_size, format_duration
from cipherbench.study.forecast import Forecast
from cipherbench.workflow.outcome import print_outcome
from cipherbench.workflow.progress import follow
from cipherbench.workflow.run import Run, Target
from cipherbench.workflow.snakemake_process import Snakemake


def print_forecast(targets: Sequence[Target]) -> None:
    rows = []
    total_s = 0.0
    for target in targets:
        forecast, protocol = Forecast(target.plan, usable_cpus()), target.plan.protocol
        rounds = range(1, protocol.rounds + 1)
        seconds = sum(forecast.whole_round_s(target.cases, number) for number in rounds)
        total_s += seconds
        host, gpu = map(approximate_size, forecast.memory(target.cases))
        cases = len(target.cases)
        rows.append([target.plan.name, cases, protocol.rounds, format_duration(seconds), host, gpu])
    print_table(["Study", "Cases", "Rounds", "Estimated time", "Host memory", "GPU memory"], rows)
    print(
        f"{sum(len(target.cases) for target in targets)} cases, estimated at "
        f"{format_duration(total_s)} from scratch with a large GPU and {usable_cpus()} CPUs."
    )


@contextmanager
def holding(run: Run) -> Iterator[None]:
    """Two runs into one result set take turns."""
    try:
        run.work.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {run.work.parents[1]}: {error.strerror}") from None

    def waiting() -> None:
        console(stderr=True).print(f"Waiting for another run into {run.results.folder}.")

    with file_lock(run.lock_file, on_wait=waiting):
        yield


def attend(workflows: Sequence[Snakemake]) -> None:
    errors = console(stderr=True)
    try:
        follow(workflows, errors)
    except KeyboardInterrupt:
        errors.print("Stopped. The same command resumes where this run ended.")
        raise


def conclude(workflow: Snakemake) -> int:
    """Prints how a workflow that was to make the report has ended, and returns the exit status."""
    if error := workflow.error():
        raise error
    if workflow.run.outcome_file.is_file():
        return print_outcome(workflow.run)
    print("\n".join(workflow.log()))  # its own arguments asked for something else, such as --dag
    return 0


def run_workflow(run: Run, targets: Sequence[Target], device: int, extra: Sequence[str]) -> int:
    with holding(run):
        run.begin(targets, device)
        with Snakemake(run, ["report"], ["--cores", "all", *extra]) as workflow:
            attend([workflow])
        return conclude(workflow)
