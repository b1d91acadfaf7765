"""What the Snakefile needs before it can name its jobs. It reads files, and probes nothing."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from cipherbench.base import paths
from cipherbench.base.document import as_list
from cipherbench.base.files import read_json
from cipherbench.base.host import file_lock
from cipherbench.base.units import parse_count
from cipherbench.workflow.job_frame import plain_errors
from cipherbench.workflow.outcome import print_outcome
from cipherbench.workflow.run import RUN_VARIABLE, Run, choose_targets, profile_name, round_name

_held_until_exit = ExitStack()


def open_run(config: Mapping[str, Any]) -> Run:
    """The run that `cipherbench run` began; under plain `snakemake`, a new one from `--config`."""
    if RUN_VARIABLE in os.environ:
        return Run(Path(os.environ[RUN_VARIABLE]))
    with plain_errors():
        names = [str(name) for name in as_list(config.get("studies", []))]
        targets = choose_targets(names, str(config.get("preset", "quick")))
        run = Run.at(Path(str(config.get("out", "results"))), str(config.get("machine", "local")))
        _held_until_exit.enter_context(file_lock(run.lock_file))
        run.begin(targets, parse_count(str(config.get("device", 0)), least=0))
    os.environ.update(paths.module_environment() | {RUN_VARIABLE: str(run.work)})
    return run


def stamp_after(run: Run, study: int | str, rounds: int) -> str:
    """Says that so many of a study's rounds are over. Those that the plan job has found idle by
    now are left out, so that they do not queue for a cluster's node."""
    names = (round_name(study, number) for number in range(rounds, 0, -1))
    return "stamps/" + next((name for name in names if not run.idle_file(name).exists()), "plan")


def last_stamp(run: Run, study: int, rounds: int) -> str:
    """Says that the study is measured and profiled."""
    if run.idle_file(profile_name(study)).exists():
        return stamp_after(run, study, rounds)
    return f"stamps/{profile_name(study)}"


class Node:
    """Where the jobs that need the hardware run: this host, or a node of a cluster."""

    def __init__(self, run: Run) -> None:
        self._cluster = read_json(run.cluster_file) if run.cluster_file.is_file() else None

    @property
    def launcher(self) -> list[str]:
        """Goes before a job's command."""
        return list(self._cluster["launcher"]) if self._cluster else []

    def threads(self, workflow: Any) -> int:
        """All of this host's, so that no other job runs beside it. SLURM is asked otherwise."""
        return 1 if self._cluster else int(workflow.cores)

    def resources(self, job: str) -> dict[str, object]:
        """`job` names an allocation, and may hold wildcards in braces."""
        if not (cluster := self._cluster):
            return {}

        def estimate(name: str) -> Callable[[Any], int]:
            return lambda wildcards: int(cluster["jobs"][job.format_map(wildcards)][name])

        return {**cluster["resources"], **{name: estimate(name) for name in ("runtime", "mem_mb")}}


if __name__ == "__main__":
    raise SystemExit(print_outcome(open_run({})))
