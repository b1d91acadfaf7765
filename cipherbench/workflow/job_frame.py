"""What the processes that Snakemake and the command line start have in common."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from cipherbench.base.errors import EXIT_BAD_INPUT, EXIT_FAILED, InputError
from cipherbench.base.files import write_bytes
from cipherbench.base.host import die_with_parent, machine_lock
from cipherbench.store import journal
from cipherbench.workflow.run import RUN_VARIABLE, Run

EXIT_INTERRUPTED = 130
DISK_FULL = (
    "the disk is full, or a quota or file-size limit is reached; make room, and the same command "
    "resumes where this run ended"
)


class ToolError(Exception):
    """A tool that we need is missing or has failed; the message says which."""


@contextmanager
def plain_errors(run: Run | None = None) -> Iterator[None]:
    """Turns what a user can mend into a message and an exit status, with no traceback."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a user's names may not fit the terminal's code
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except InputError as error:
        _end(error, EXIT_BAD_INPUT, run.refusal_file if run else None)
    except BrokenPipeError:
        sys.exit(EXIT_FAILED)
    except (ToolError, OSError) as error:
        _end(error, EXIT_FAILED, run.failure_file if run else None)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


def _end(error: Exception, status: int, file: Path | None) -> NoReturn:
    message = str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message = DISK_FULL
    with suppress(OSError):  # the log may be on the full disk too
        print(f"error: {message}", file=sys.stderr)
    if file is not None:
        with suppress(OSError):
            write_bytes(file, message.encode(errors="backslashreplace"))
    sys.exit(status)


@contextmanager
def job() -> Iterator[Run]:
    """The frame of a Snakemake job."""
    die_with_parent(signal.SIGTERM)
    run = Run(Path(os.environ[RUN_VARIABLE]))
    with plain_errors(run):
        yield run


@contextmanager
def turn(run: Run, doing: str, measuring: bool = False) -> Iterator[None]:
    """Takes the machine's lock for a step of the run."""
    with machine_lock(measuring, lambda: tell(run, doing="waiting for another run on this host")):
        tell(run, doing=doing)
        yield


def tell(run: Run, **event: object) -> None:
    """To the progress bar: `doing`, a `notice`, the `total` to do, or how much more is `done`."""
    journal.append(run.progress_file, event)
