"""Runs the analyse or the report job, unless all that it read and wrote is as it left it.

Snakemake cannot tell: it knows neither the journals nor the modules that a job imports.
"""

import contextlib
import runpy
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from cipherbench.base import paths
from cipherbench.base.errors import InputError
from cipherbench.base.files import digest, read_json, write_json
from cipherbench.base.host import file_lock
from cipherbench.workflow.job_frame import job
from cipherbench.workflow.run import Run

_PACKAGES = ("jinja2", "matplotlib", "numpy", "pandas", "scipy", "seaborn")
_CODE = ("analysis", "reports", "config", "reference")


def state_of(places: Iterable[Path], without: Path | None = None) -> str:
    """Changes when any file at or under them does. Unlike mtime, ctime cannot be set back."""
    files = (path for place in places for path in [place, *sorted(place.rglob("*"))])
    return digest(
        [
            (str(path), (status := path.stat()).st_size, status.st_mtime_ns, status.st_ctime_ns)
            for path in files
            if path != without and "__pycache__" not in path.parts and path.is_file()
        ]
    )


def _inputs(run: Run, output: Path) -> str:
    code = [*Path(__file__).parent.glob("*.py"), *(paths.TREE / name for name in _CODE)]
    versions = [metadata.version(package) for package in _PACKAGES]
    asked = [(study.name, study.exhibits) for study in run.request.studies]
    own = [run.results.folder, run.report_folder.with_name("report.yaml")]
    return digest([state_of(sorted([*code, *own]), output), versions, asked])


def run_if_changed(run: Run, module: str, output: Path) -> None:
    memo_file, inputs = run.memo_file(module), _inputs(run, output)
    with contextlib.suppress(InputError):  # with no memo to read, the job runs
        memo = read_json(memo_file)
        if memo["state"] == [inputs, state_of([output])]:
            if memo["outcome"] is not None:
                write_json(run.outcome_file, memo["outcome"])
            return
    runpy.run_module(module, run_name="__main__", alter_sys=True)
    outcome = read_json(run.outcome_file) if run.outcome_file.is_file() else None
    write_json(memo_file, {"state": [inputs, state_of([output])], "outcome": outcome})


if __name__ == "__main__":
    with job() as current:
        match sys.argv[1:]:
            case ["analysis.job" as name]:
                run_if_changed(current, name, current.results.summary_file)
            case ["reports.job" as name]:
                with file_lock(current.report_lock_file):
                    run_if_changed(current, name, current.report_folder)
            case other:
                raise InputError(f"there is no job {other}")
