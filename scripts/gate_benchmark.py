"""How often `run --against` catches a tenth more work, and how often it fails unchanged code.

    python -m scripts.gate_benchmark 20             gate runs of the tutorial's CPU kernel
    python -m scripts.gate_benchmark 1 --with-gpu   more sizes, and its GPU kernel too

The kernels go into a git repository in a temporary folder. Every run measures from nothing, at the
default preset, and its time includes the report.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from cipherbench.base import paths

_STUDY = """name: gate
kernels:
  - {file: my_ctr.cpp, include: include}
sweeps:
  - {variant: my-cpu-ctr, algorithm: aes-128-ctr, size: [128 KiB, 1 MiB]}
"""
_STUDY_WITH_GPU = """name: gate
kernels:
  - {file: my_ctr.cpp, include: include}
  - {file: my_ctr.cu, include: include}
sweeps:
  - {variant: my-cpu-ctr, algorithm: aes-128-ctr, size: {from: 4 KiB, to: 2 MiB}}
  - variant: my-ctr
    algorithm: aes-128-ctr
    size: {from: 32 MiB, to: 512 MiB}
    threads_per_block: [128, 256]
"""
_ENQUEUE = "    void enqueue(const Range& range) override {\n"
_A_TENTH_FIRST = (
    _ENQUEUE
    + """        Range tenth = range;
        tenth.bytes = range.bytes / 160 * 16;
        compute(tenth);
        compute(range);
    }

    void compute(const Range& range) {
"""
)


def _repository(folder: Path, study: str) -> None:
    shutil.copytree(paths.TREE / "docs/tutorial", folder, dirs_exist_ok=True)
    (folder / "gate.yaml").write_text(study)
    author = ["-c", "user.name=cipherbench", "-c", "user.email=cipherbench@example.invalid"]
    for words in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Before"]):
        subprocess.run(["git", *words], cwd=folder, check=True)


def _gate_runs(folder: Path, title: str, runs: int) -> None:
    verdicts: Counter[str] = Counter()
    failed, times = 0, []
    arguments = ["run", "gate.yaml", "--against", "HEAD", "--fail-on-regression", "--json"]
    for _ in range(runs):
        shutil.rmtree(folder / "results", ignore_errors=True)
        started = time.monotonic()
        done = subprocess.run(
            paths.module_command("cipherbench", *arguments),
            cwd=folder,
            env=paths.module_environment(),
            capture_output=True,
            text=True,
        )
        times.append(time.monotonic() - started)
        rows = json.loads(done.stdout or "[]")
        if not rows or any(row["status"] != "ok" for row in rows):
            raise SystemExit(done.stderr)
        failed += done.returncode
        verdicts.update(f"{row['variant']} {row['verdict']}" for row in rows if row["verdict"])
    cases = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    seconds = f"{min(times):.0f} to {max(times):.0f} s"
    print(f"{title}: {failed} of {runs} runs failed, in {seconds}. Cases: {cases}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("runs", type=int)
    parser.add_argument("--with-gpu", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _repository(folder, _STUDY_WITH_GPU if options.with_gpu else _STUDY)
        _gate_runs(folder, "Unchanged", options.runs)
        for file in folder.glob("my_ctr.*"):
            file.write_text(file.read_text().replace(_ENQUEUE, _A_TENTH_FIRST))
        _gate_runs(folder, "A tenth more work", options.runs)


if __name__ == "__main__":
    main()
