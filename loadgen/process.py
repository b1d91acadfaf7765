"""An owner for one load process and its children."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence

from cipherbench.base.host import die_with_parent, group_watchdog


class LoadUnavailableError(Exception):
    """The level's cases are skipped, with this as the reason."""


@contextlib.contextmanager
def load_process(command: Sequence[str]) -> Iterator[subprocess.Popen[str]]:
    """The load's whole process group ends with the block, and with this process.

    The kernel kills the group's leader when we die. Its children may be stopped at that moment,
    and so a watchdog, in a session of its own, kills the group too.

    A killed worker needs CPU time to free its memory. The block's end waits for that, by reading
    the group's output until the last of them has closed it.
    """
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                cwd=tempfile.gettempdir(),
                process_group=0,
                preexec_fn=die_with_parent,
            )
        )
        assert process.stdout is not None
        stack.callback(process.stdout.read)
        stack.callback(signal_group, process, signal.SIGKILL)
        stack.enter_context(group_watchdog(process.pid))
        yield process


def signal_group(process: subprocess.Popen[str], number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, number)


def has_ended(process: subprocess.Popen[str]) -> bool:
    """Does not reap the process, so that its group's id cannot be reused by another."""
    return os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
