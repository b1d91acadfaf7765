"""How a process of ours ends on an error."""

import errno
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from cipherbench.base.errors import (
    EXIT_BAD_INPUT,
    EXIT_FAILED,
    EXIT_INTERRUPTED,
    InputError,
    ToolError,
)
from cipherbench.base.files import write_bytes

DISK_FULL = (
    "the disk is full, or a quota or file-size limit is reached; make room, and the same command "
    "resumes where this run ended"
)
#: The files in which a process leaves its message for the command line, by its exit status.
MESSAGE_FILES = {EXIT_BAD_INPUT: "refusal.txt", EXIT_FAILED: "failure.txt"}


@contextmanager
def plain_errors(messages: Path | None = None) -> Iterator[None]:
    """Turns what a user can mend into a message and an exit status, with no traceback. The
    message is also left in the folder `messages`."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a user's names may not fit the terminal's code
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except InputError as error:
        _end(error, EXIT_BAD_INPUT, messages)
    except BrokenPipeError:
        sys.exit(EXIT_FAILED)
    except (ToolError, OSError) as error:
        _end(error, EXIT_FAILED, messages)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


def _end(error: Exception, status: int, messages: Path | None) -> NoReturn:
    message = str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message = DISK_FULL
    with suppress(OSError):  # the log may be on the full disk too
        print(f"error: {message}", file=sys.stderr)
    if messages is not None:
        with suppress(OSError):
            write_bytes(messages / MESSAGE_FILES[status], message.encode(errors="backslashreplace"))
    sys.exit(status)
