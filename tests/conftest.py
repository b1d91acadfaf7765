"""The tests build one harness with the variants in tests/kernels added, and with no CUDA unless
there is a GPU. So a machine with no GPU also tests the build that has no nvcc."""

import os
import subprocess
import sys
import textwrap

import pytest
from stand_ins import Gpus, build_nvml
from support import HAS_GPU, ROOT, needs_gpu

from cipherbench.base.host import file_lock, usable_cpus
from cipherbench.model.variants import find_variants
from cipherbench.study.definition import StudyFile
from harness.build.toolchain import Toolchain, build
from harness.measure.worker import Worker

os.environ["CIPHERBENCH_KERNELS"] = str(ROOT / "tests/kernels")
if not HAS_GPU:
    os.environ["CIPHERBENCH_CUDA"] = "off"


@pytest.fixture(scope="session")
def variants():
    return find_variants()


@pytest.fixture(scope="session")
def harness():
    return build(Toolchain.find())


@pytest.fixture
def worker(harness, tmp_path):
    with Worker(harness, 0, tmp_path) as started:
        yield started


@pytest.fixture(scope="session")
def simulated_harness():
    """Every GPU variant and transfer, on the stand-in for CUDA in tests/simulator."""
    toolchain = Toolchain.find()
    folder = toolchain.folder / "simulator"
    settings = [f"-DCMAKE_CXX_COMPILER={toolchain.cxx}", f"-DCMAKE_PREFIX_PATH={sys.prefix}"]
    with file_lock(folder / "lock"):
        for arguments in (
            ["-S", ROOT / "tests/simulator", "-B", folder, *settings],
            ["--build", folder, "--parallel", str(usable_cpus())],
        ):
            subprocess.run(["cmake", *arguments], check=True)
    return folder / "simulated-harness"


@pytest.fixture(params=["simulated", pytest.param("real", marks=needs_gpu)])
def gpu_worker(request, tmp_path):
    program = request.getfixturevalue("harness" if request.param == "real" else "simulated_harness")
    with Worker(program, 0, tmp_path) as started:
        yield started


@pytest.fixture(scope="session")
def stand_in_nvml(tmp_path_factory):
    return build_nvml(tmp_path_factory.mktemp("driver"))


@pytest.fixture
def gpus(stand_in_nvml, tmp_path_factory, monkeypatch):
    return Gpus(tmp_path_factory.mktemp("gpus"), stand_in_nvml, monkeypatch)


@pytest.fixture
def write_study(tmp_path):
    def write(text, name="study.yaml"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text))
        return path

    return write


@pytest.fixture
def load_study(write_study, variants):
    return lambda text: StudyFile(write_study(text), variants)
