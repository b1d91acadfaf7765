"""For ./bench: prints what PATH and this Python lack. Needs only the standard library."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

MODULES = (
    "jinja2 jsonschema pandas platformdirs psutil pynvml rich scipy seaborn snakemake typer yaml"
)
#: These commands build nothing.
WITHOUT_TOOLCHAIN = (
    "report",
    "compare",
    "pack",
    "upgrade",
    "list",
    "new",
    "--help",
    "-h",
    "--version",
)
WSL_NVIDIA_SMI = "/usr/lib/wsl/lib/nvidia-smi"


def has_libraries(compiler: str) -> bool:
    """Looks where harness/build/toolchain.py does."""
    prefixes = [sys.prefix] if Path(sys.prefix, "conda-meta").is_dir() else []
    for name in ("OPENSSL_ROOT_DIR", "CMAKE_PREFIX_PATH"):
        prefixes += os.environ.get(name, "").split(os.pathsep)
    folders = [f"-I{prefix}/include" for prefix in prefixes if prefix]
    headers = ["-includeopenssl/core_names.h", "-includenlohmann/json_fwd.hpp"]  # OpenSSL 3's
    command = [compiler, *folders, *headers, "-E", "-xc++", os.devnull]
    return subprocess.run(command, capture_output=True).returncode == 0


def lacking(arguments: list[str]) -> list[str]:
    if sys.hexversion < 0x030B0000:
        return ["Python 3.11"]
    command = "".join(arguments[:1])
    on_cluster = any(word.partition("=")[0] == "--cluster" for word in arguments)
    modules = MODULES.split() + (["pytest"] if command == "test" else [])
    modules += ["snakemake_executor_plugin_slurm"] if on_cluster else []
    missing = [name for name in modules if find_spec(name) is None]
    system = os.environ.get("CIPHERBENCH_ENV") == "system"
    if command in WITHOUT_TOOLCHAIN or (on_cluster and system):  # the site's modules may have it
        return missing
    tools = [os.environ.get("CXX") or "c++"]
    has_gpu = on_cluster or shutil.which("nvidia-smi") or shutil.which(WSL_NVIDIA_SMI)
    if has_gpu and not system:
        tools.append(os.environ.get("CIPHERBENCH_NVCC") or os.environ.get("CUDACXX") or "nvcc")
    missing += [name for name in tools if shutil.which(name) is None]
    if not missing and not has_libraries(tools[0]):
        missing.append("the headers of OpenSSL 3 and nlohmann_json")
    return missing


if __name__ == "__main__":
    print(", ".join(lacking(sys.argv[1:])))
