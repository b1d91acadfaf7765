"""Builds the harness with CMake, in a folder named after the toolchain."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from cipherbench.base import paths
from cipherbench.base.files import digest
from cipherbench.base.host import file_lock, usable_cpus
from cipherbench.workflow.job_frame import ToolError
from loadgen.nvml import compute_capabilities

_LOG_LINES = 30


def tool_output(*command: str) -> str:
    """What a tool prints, or nothing if it is missing or fails."""
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.strip()


@dataclass(frozen=True)
class Toolchain:
    cxx: str
    cxx_version: str
    nvcc: str | None
    nvcc_version: str | None
    architectures: list[str]
    cxx_flags: str
    cuda_flags: str

    @classmethod
    def find(cls) -> "Toolchain":
        cxx = shutil.which(os.environ.get("CXX") or "c++")
        if cxx is None or shutil.which("cmake") is None:
            raise ToolError("building needs cmake and a C++20 compiler on PATH; ./bench gets both")
        nvcc = shutil.which(os.environ.get("CUDACXX") or "nvcc")
        if os.environ.get("CIPHERBENCH_CUDA", "").lower() in ("0", "off", "no"):
            nvcc = None
        release = re.search(r"V(\d+\.\d+\.\d+)", tool_output(nvcc, "--version")) if nvcc else None
        return cls(
            cxx=cxx,
            cxx_version=tool_output(cxx, "--version").partition("\n")[0],
            nvcc=nvcc,
            nvcc_version=release[1] if release else None,
            architectures=_architectures(nvcc) if nvcc else [],
            cxx_flags=os.environ.get("CXXFLAGS", ""),
            cuda_flags=os.environ.get("CUDAFLAGS", ""),
        )

    @property
    def folder(self) -> Path:
        sources = [str(folder) for folder in [paths.TREE, *paths.extra_kernel_folders()]]
        return paths.build_root() / digest([asdict(self), sources])

    @property
    def harness(self) -> Path:
        return self.folder / "cipherbench-harness"

    def settings(self) -> dict[str, str]:
        """CMake's cache."""
        cache = (self.folder / "CMakeCache.txt").read_text(errors="surrogateescape")
        return dict(re.findall(r"(?m)^(\w+):\w+=(.*)$", cache))

    def flags(self) -> dict[str, str]:
        """As CMake settled them, with no path of this host's."""
        cache = self.settings()
        flags = {}
        for language in ("CXX", "CUDA") if self.nvcc else ("CXX",):
            text = " ".join(cache[f"CMAKE_{language}_FLAGS{kind}"] for kind in ("", "_RELEASE"))
            flags[language.lower()] = re.sub(r"/[^\s,=]*", "<path>", text).strip()
        return flags


def known_architectures(nvcc: str) -> list[str]:
    return re.findall(r"compute_(\d+)", tool_output(nvcc, "--list-gpu-arch"))


def _architectures(nvcc: str) -> list[str]:
    """Those asked for, or else this host's GPUs. The toolkit's oldest serves for any other, since
    its PTX runs on every later GPU."""
    if asked := re.findall(r"\d+[a-z]?", os.environ.get("CIPHERBENCH_CUDA_ARCHITECTURES", "")):
        return asked
    known = known_architectures(nvcc)
    oldest = min((name for name in known if int(name) >= 70), key=int, default="75")
    return sorted(
        {name if name in known else oldest for name in compute_capabilities()} or {oldest}
    )


def build(toolchain: Toolchain) -> Path:
    """Returns the harness. With nothing changed this takes a moment."""
    folder = toolchain.folder
    with file_lock(folder / "lock"):
        configure(toolchain)
        run_cmake(folder, ["--build", str(folder), "--parallel", str(usable_cpus())])
    return toolchain.harness


def configure(toolchain: Toolchain) -> None:
    folder = toolchain.folder
    if not (folder / "configured").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "CMakeCache.txt").unlink(missing_ok=True)
        run_cmake(folder, _configuration(toolchain))
        (folder / "configured").touch()


def _configuration(toolchain: Toolchain) -> list[str]:
    settings = {
        "CMAKE_CXX_COMPILER": toolchain.cxx,
        "CIPHERBENCH_CUDA": "ON" if toolchain.nvcc else "OFF",
        "CIPHERBENCH_KERNEL_FOLDERS": ";".join(map(str, paths.extra_kernel_folders())),
    }
    if toolchain.nvcc:
        settings["CMAKE_CUDA_COMPILER"] = toolchain.nvcc
        settings["CMAKE_CUDA_ARCHITECTURES"] = ";".join(toolchain.architectures)
    if (Path(sys.prefix) / "conda-meta").is_dir():
        settings["CMAKE_PREFIX_PATH"] = sys.prefix
    generator = ["-G", "Ninja"] if shutil.which("ninja") else []
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    return ["-S", str(paths.TREE), "-B", str(toolchain.folder), *generator, *definitions]


def run_cmake(folder: Path, arguments: list[str]) -> None:
    log = folder / "cmake.log"
    with log.open("wb") as output:
        status = subprocess.run(["cmake", *arguments], stdout=output, stderr=output).returncode
    if status != 0:
        last = "\n".join(log.read_text(errors="replace").splitlines()[-_LOG_LINES:])
        raise ToolError(f"the build failed; its log is {log}\n{last}")


if __name__ == "__main__":
    from cipherbench.workflow.job_frame import plain_errors

    with plain_errors():
        print(build(Toolchain.find()))
