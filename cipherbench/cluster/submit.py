"""`cipherbench run --cluster`: a workflow for each machine of a site, through SLURM."""

import csv
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from cipherbench.base import paths
from cipherbench.base.errors import EXIT_FAILED, InputError
from cipherbench.base.files import digest, write_json, write_text
from cipherbench.base.host import die_with_parent, file_lock
from cipherbench.base.terminal import print_table
from cipherbench.cluster import slurm
from cipherbench.cluster.site_file import Machine
from cipherbench.workflow.launch import attend, conclude, holding
from cipherbench.workflow.outcome import shown_path
from cipherbench.workflow.run import Run, Target
from cipherbench.workflow.snakemake_process import Snakemake

#: About the shortest job. The executor waits 10 s longer after each look that finds it running.
_FIRST_POLL_S = 8
_FILE_SYSTEM_LAG_S = 90


def run_on_cluster(
    site: Path,
    machines: Sequence[Machine],
    out: Path,
    targets: Sequence[Target],
    device: int,
    extra: Sequence[str],
) -> int:
    _require_executor()
    requests = []
    for machine in sorted(machines, key=lambda one: one.name):  # the order of taking their locks
        try:
            requests.append(slurm.negotiate(machine, targets))
        except InputError as error:
            raise InputError(f"{site}: machines.{machine.name}: {error}") from None
    arguments = [*_executor_arguments(), *extra]
    last = "report" if len(requests) == 1 else "analyse"
    with ExitStack() as stack:
        workflows = {}
        for request in requests:
            run = Run.at(out, request.machine.name)
            stack.enter_context(holding(run))
            name = f"cipherbench-{digest(str(run.work.resolve()))}"
            slurm.cancel(name)  # a run that was killed could not
            stack.callback(slurm.cancel, name)
            run.begin(targets, device)
            environment = _prepare(run, request, paths.build_root() / "runs" / name)
            own = ["--slurm-jobname-prefix", name, *arguments]
            workflows[request.machine.name] = stack.enter_context(
                Snakemake(run, ["plan", last], own, environment)
            )
        attend(list(workflows.values()))
        if len(workflows) == 1:
            return conclude(*workflows.values())
        return _conclude_all([workflows[machine.name] for machine in machines], targets)


def _require_executor() -> None:
    if importlib.util.find_spec("snakemake_executor_plugin_slurm") is None:
        raise InputError("--cluster needs the Python package snakemake-executor-plugin-slurm")
    for path in (sys.executable, paths.TREE, paths.build_root(), paths.cache_home()):
        if not re.fullmatch(r"[\w/.+@=,-]+", str(path)):
            raise InputError(
                f"Snakemake's SLURM executor would pass {path} through a shell unquoted; "
                "use a path with no spaces, quotes or other signs"
            )


def _executor_arguments() -> list[str]:
    return [
        *("--executor", "slurm", "--jobs", "1", "--show-failed-logs"),
        *("--latency-wait", str(_FILE_SYSTEM_LAG_S)),
        *("--slurm-status-command", slurm.status_command()),
        *("--slurm-init-seconds-before-status-checks", str(_FIRST_POLL_S)),
    ]


def _prepare(run: Run, request: slurm.Request, folder: Path) -> dict[str, str]:
    """Leaves the Snakefile what it needs, and returns the jobs' environment."""
    machine = request.machine
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "refusal").symlink_to(run.refusal_file)
    with_modules = ["bash", str(Path(__file__).with_name("with_modules.sh")), "refusal"]
    environment = slurm.gpu_request(machine)
    write_json(
        run.cluster_file,
        {
            "folder": str(folder),
            "launcher": [*with_modules, *machine.modules, "--"] if machine.modules else [],
            "asks_for_gpu": bool(environment),
            "resources": request.resources,
            "jobs": {
                name: {"runtime": job.minutes, "mem_mb": job.mebibytes}
                for name, job in request.jobs.items()
            },
        },
    )
    if "native" in os.environ.get("CXXFLAGS", "") + os.environ.get("CUDAFLAGS", ""):
        # The same flags then mean other code on each kind of node.
        environment["CIPHERBENCH_BUILD_DIR"] = str(paths.build_root() / digest(repr(machine)))
    if (conf := os.environ.get("SLURM_CONF")) and (srun := shutil.which("srun")):
        # The executor clears this variable before it calls srun, which then finds no cluster.
        wrapper = folder / "bin/srun"
        command = shlex.join(["env", f"SLURM_CONF={conf}", srun])
        write_text(wrapper, f'#!/bin/sh\nexec {command} "$@"\n')
        wrapper.chmod(0o755)
        environment["PATH"] = f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"
    return environment


def _conclude_all(workflows: Sequence[Snakemake], targets: Sequence[Target]) -> int:
    """One machine's trouble does not keep the others out of the report."""
    errors = {one.run.results.name: error for one in workflows if (error := one.error())}
    done = [one.run for one in workflows if one.run.results.name not in errors]
    done = [run for run in done if run.results.summary_file.is_file()]
    counts = {run.results.name: _statuses(run, targets) for run in done}
    status = EXIT_FAILED if any(count["failed"] for count in counts.values()) else 0
    if done:
        print()
        print_table(
            ["Machine", "Ok", "Skipped", "Failed"],
            ([name, one["ok"], one["skipped"], one["failed"]] for name, one in counts.items()),
        )
        for run in done:
            print(f"Results: {shown_path(run.results.summary_file)}", flush=True)
        status = _report(done) or status
    if errors:
        message = "\n".join(f"{name}: {error}" for name, error in errors.items())
        raise type(next(iter(errors.values())))(message)
    return status


def _statuses(run: Run, targets: Sequence[Target]) -> Counter[str]:
    studies = {target.plan.name for target in targets}
    with run.results.summary_file.open(newline="", encoding="utf-8") as file:
        return Counter(row["status"] for row in csv.DictReader(file) if row["study"] in studies)


def _report(runs: Sequence[Run]) -> int:
    sets = [run.results.folder for run in runs]
    command = paths.module_command("cipherbench", "report", *sets, "--out", sets[0].parent)
    with file_lock(runs[0].report_lock_file):
        environment = paths.module_environment()
        return subprocess.run(command, env=environment, preexec_fn=die_with_parent).returncode
