"""The short table that ends a run, and the run's exit status."""

import os
from pathlib import Path

from cipherbench.base.errors import EXIT_FAILED
from cipherbench.base.files import read_json
from cipherbench.base.terminal import print_table
from cipherbench.workflow.run import Run

_MOST_FAILURES = 10


def shown_path(path: Path) -> str:
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative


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
