"""The short table that ends a run, and the run's exit status."""

import os
from importlib import metadata
from pathlib import Path

from cipherbench.base.errors import EXIT_FAILED
from cipherbench.base.files import digest, file_digest, read_json
from cipherbench.base.terminal import print_table
from cipherbench.workflow.run import Run

_MOST_FAILURES = 10
_RENDERERS = ("jinja2", "matplotlib", "numpy", "pandas", "scipy", "seaborn")


def shown_path(path: Path) -> str:
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative


def report_state(run: Run) -> str:
    """What a report depends on that no file's date shows. The page itself is part of it, since
    `cipherbench report`, or a run under another machine name, may replace it."""
    asked = [(target.plan.name, target.exhibits) for target in run.targets]
    files = [run.report_folder / "index.html", run.out / "report.yaml"]
    contents = [file_digest(file) for file in files if file.is_file()]
    return digest([asked, contents, list(map(metadata.version, _RENDERERS))])


def has_report(run: Run) -> bool:
    """Whether the report is that of this run's request, and of the summary as it stands."""
    outcome, summary = run.outcome_file, run.results.summary_file
    return (
        outcome.is_file()
        and summary.is_file()
        and outcome.stat().st_mtime >= summary.stat().st_mtime
        and read_json(outcome).get("state") == report_state(run)
    )


def print_outcome(run: Run) -> int:
    outcome = read_json(run.outcome_file)
    print()
    if outcome["headlines"]:
        print_table(["Measured here", ""], outcome["headlines"])
    print_table(["Study", "Ok", "Skipped", "Failed", "Claims"], outcome["studies"])
    for reason, count in outcome["skips"]:
        print(f"Skipped ({count}): {reason}")
    for failure in outcome["failures"][:_MOST_FAILURES]:
        print(f"Failed: {failure}")
    for name in outcome["empty_exhibits"]:
        print(f"{name} has no measured value, and so no files.")
    for name in outcome["files"]:
        print(shown_path(run.report_folder / name))
    print(f"Results: {shown_path(run.results.summary_file)}")
    print(f"Report: {shown_path(run.report_folder / 'index.html')}")
    return EXIT_FAILED if outcome["failures"] else 0
