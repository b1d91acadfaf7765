"""One native harness process: started when needed, and again after any failure."""

import contextlib
import json
import os
import random
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from cipherbench.base.errors import ToolError
from cipherbench.base.files import digest
from cipherbench.base.host import usable_cpus, usable_memory
from cipherbench.model.axes import grid_of
from cipherbench.model.cases import Case
from cipherbench.workflow.run import input_link
from harness.build.binaries import Binaries

Answer = dict[str, Any]
_DESCRIBE_TIMEOUT_S = 120


def case_fields(case: Case, seed: int) -> dict[str, Any]:
    """A case as the harness reads it. The key, the IV and the input come from the seed."""
    generator, algorithm = random.Random(seed), case.algorithm
    fields: dict[str, Any] = {
        "direction": "encrypt",
        "mode": algorithm.mode,
        "digest_bytes": algorithm.digest_bytes,
        "key": generator.randbytes(algorithm.key_bytes).hex(),
        "iv": generator.randbytes(algorithm.iv_bytes).hex(),
        "seed": generator.getrandbits(64),
    }
    fields |= {axis: value for axis, value in case.axes.items() if value is not None}
    fields["bytes"] = fields.pop("size")
    if "grid" in fields:
        fields["blocks"], fields["threads_per_block"] = grid_of(fields.pop("grid"))
    if fields.get("threads") == "all":
        fields["threads"] = usable_cpus()
    return fields


def round_fields(case: Case, study: str, round_number: int) -> dict[str, Any]:
    """For a worker whose scratch folder is the run's folder."""
    fields = case_fields(case, seed=int(digest([case.id, round_number]), 16))
    if "input" in fields:
        fields["input_file"] = input_link(study, fields["input"])
    return fields


class Worker:
    def __init__(self, binaries: Binaries, device: int, scratch: Path | None = None) -> None:
        self._command = binaries.command(device)
        self._binaries = binaries
        self._scratch = scratch or Path(tempfile.gettempdir())
        self._process: subprocess.Popen[bytes] | None = None
        self._limits: dict[str, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stop()

    def describe(self) -> Answer:
        answer = self.ask("describe", {}, _DESCRIBE_TIMEOUT_S)
        if answer["status"] != "ok":
            raise ToolError(f"the harness does not start: {answer['reason']}")
        return answer

    def ask(self, action: str, fields: Mapping[str, Any], timeout_s: float) -> Answer:
        """A crash or a hang is an answer like any other."""
        process = self._process or self._start()
        assert process.stdin is not None
        job = {**self._binaries.modules_for(fields), **fields, **self._limits, "action": action}
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(json.dumps(job).encode() + b"\n")
            process.stdin.flush()
        answer = self._receive(process, timeout_s)
        if answer["status"] == "failed":  # its memory or its CUDA context may be spoilt
            self.stop()
        return answer

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _start(self) -> subprocess.Popen[bytes]:
        # A case's threads come from the case alone.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("OMP_", "GOMP_", "KMP_"))
        }
        self._limits = {
            "cpus": usable_cpus(),
            "host_memory_limit": usable_memory(),
            "scratch": ".",
            "spawned_ns": time.monotonic_ns(),
        }
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._scratch,
            env=environment,
        )
        return self._process

    @staticmethod
    def _receive(process: subprocess.Popen[bytes], timeout_s: float) -> Answer:
        assert process.stdout is not None
        deadline = time.monotonic() + timeout_s
        line = b""
        while not line.endswith(b"\n"):
            left = min(max(deadline - time.monotonic(), 0), 86400 * 365)
            if not select.select([process.stdout], [], [], left)[0]:
                return _failure("timeout", f"no answer within the time limit of {timeout_s:.0f} s")
            if not (more := os.read(process.stdout.fileno(), 1 << 20)):
                return _failure("crash", f"the harness {_ending(process.wait())}")
            line += more
        return dict(json.loads(line))


def _failure(cause: str, reason: str) -> Answer:
    return {"status": "failed", "cause": cause, "reason": reason}


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
