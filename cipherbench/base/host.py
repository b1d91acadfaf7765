"""What this process may use of the machine, and locks against other processes."""

import ctypes
import errno
import fcntl
import getpass
import math
import os
import platform
import re
import signal
import socket
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

#: Not under TMPDIR, which differs between users and between cluster jobs.
_HOST_LOCK = Path("/tmp/cipherbench.lock")
_POWER_SUPPLIES = Path("/sys/class/power_supply")
_DEVICES = Path("/sys/devices")
#: Each hides some of the processor's instructions from OpenSSL.
_OPENSSL_MASKS = ("OPENSSL_ia32cap", "OPENSSL_armcap")
_ENDING_S = 5


def own_names() -> list[str]:
    """This host's name, whole and short, and this user's."""
    host = socket.gethostname()
    names = [host, host.partition(".")[0]]
    with suppress(OSError, KeyError):  # a container's user may have no name
        names.append(getpass.getuser())
    return [name for name in dict.fromkeys(names) if name]


def _cgroup_values(name: str, controller: str, old_name: str) -> Iterator[list[str]]:
    """The words of a control file at each level of our cgroup, in either version of cgroups."""
    root = Path("/sys/fs/cgroup")
    try:
        lines = Path("/proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, group = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        for level in (Path(group), *Path(group).parents):
            folder = root / controllers / level.relative_to("/")
            try:
                yield [
                    word
                    for file in (old_name.split() if controllers else [name])
                    for word in (folder / file).read_text().split()
                ]
            except OSError:
                continue


def cpu_capacity() -> float:
    """How many CPUs' worth of time affinity and the cgroup quota allow."""
    quotas = _cgroup_values("cpu.max", "cpu", "cpu.cfs_quota_us cpu.cfs_period_us")
    shares = [int(quota) / int(period) for quota, period in quotas if quota.isdigit()]
    return min([len(os.sched_getaffinity(0)), *shares])


def usable_cpus() -> int:
    return max(1, math.floor(cpu_capacity()))


def cpu_model() -> str:
    found = re.search(r"(?m)^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text())
    return " ".join(found[1].split()) if found else platform.machine()


def cpu_settings() -> dict[str, str | None]:
    """What moves the CPU's figures and shows nowhere else. None where there is nothing to say."""
    usable = sorted(os.sched_getaffinity(0))

    def of_each(name: str) -> list[str]:
        files = (_DEVICES / f"system/cpu/cpu{number}" / name for number in usable)
        return [file.read_text().strip() for file in files if os.access(file, os.R_OK)]

    kinds = Counter(f"capacity {capacity}" for capacity in of_each("cpu_capacity"))
    if intel := {
        file.parent.name: _cpu_list(file.read_text()) for file in _DEVICES.glob("cpu_*/cpus")
    }:
        kinds = +Counter({name: len(cpus.intersection(usable)) for name, cpus in intel.items()})
    masks = (f"{name}={os.environ[name]}" for name in _OPENSSL_MASKS if name in os.environ)
    mixed = " and ".join(f"{count} of {kind}" for kind, count in sorted(kinds.items()))
    return {
        "openssl_mask": " ".join(masks) or None,
        "governor": " and ".join(sorted(set(of_each("cpufreq/scaling_governor")))) or None,
        "core_types": mixed if len(kinds) > 1 else None,
    }


def _cpu_list(text: str) -> set[int]:
    """From the kernel's form, as in 0-3,8."""
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    return {number for first, last in spans for number in range(int(first), int(last or first) + 1)}


def usable_memory() -> int:
    """Bytes that buffers may take, with a tenth left for everything else."""
    limits = _cgroup_values("memory.max", "memory", "memory.limit_in_bytes")
    capped = [int(words[0]) for words in limits if words[0].isdigit()]
    return int(0.9 * min([psutil.virtual_memory().available, *capped]))


def on_battery() -> bool | None:
    """Nothing if the machine has no battery. That of a mouse does not count."""

    def says(supply: Path, name: str) -> str:
        try:
            return (supply / name).read_text().strip()
        except OSError:
            return ""

    states = [
        says(supply, "status")
        for supply in _POWER_SUPPLIES.glob("*")
        if says(supply, "type") == "Battery" and says(supply, "scope") != "Device"
    ]
    return "Discharging" in states if states else None


def die_with_parent(how: signal.Signals = signal.SIGKILL) -> None:
    """Has the kernel signal this process when its parent ends, even by SIGKILL."""
    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, int(how), 0, 0, 0)


@contextmanager
def leaving_no_process() -> Iterator[None]:
    """Ends all that the block started, even a compiler whose own parent has gone."""
    set_child_subreaper = 36
    ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)
    try:
        yield
    finally:
        left = psutil.Process().children(recursive=True)
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        psutil.wait_procs(left, _ENDING_S)


def _open_lock(path: Path) -> int:
    """For writing where that is allowed, since NFS locks no other file exclusively."""
    try:  # in a sticky folder another user's file opens only without O_CREAT
        return os.open(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY)
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT)
        if os.fstat(descriptor).st_uid == os.geteuid():
            os.fchmod(descriptor, 0o644)
        return descriptor


@contextmanager
def file_lock(
    path: Path, shared: bool = False, on_wait: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """The kernel releases it when the process ends, however that happens."""
    descriptor = _open_lock(path)
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    try:
        try:
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, kind)
        except OSError as error:  # some clusters mount their file systems with no locks
            if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            print(f"warning: {path} cannot be locked; start one run at a time", file=sys.stderr)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def machine_lock(measuring: bool, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """A measurement holds it alone. Builds, checks and reports share it, and so wait for one."""
    with file_lock(_HOST_LOCK, shared=not measuring, on_wait=on_wait):
        yield
