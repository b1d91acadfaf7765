"""Compiles a study's own kernels, and links them into a harness of their own.

A build is named by its content, and compiled from the copy of the source that the result set keeps.
The compiler sees that copy through links with plain names, since nvcc hands paths to a shell.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path, PurePath

from cipherbench.base import paths
from cipherbench.base.document import read_text
from cipherbench.base.errors import InputError
from cipherbench.base.files import digest, file_digest, write_text
from cipherbench.base.host import file_lock, usable_cpus
from cipherbench.model.sources import source_digest
from cipherbench.model.variants import DEVICES, Recipe, Variant
from cipherbench.workflow.job_frame import ToolError
from harness.build.toolchain import Toolchain, build, run_cmake

_ADOPT = "harness/native/runner/adopt.hpp"
_SUFFIXES = {device: suffix for suffix, device in DEVICES.items()}
_MESSAGE_LINES = 30


def build_with(toolchain: Toolchain, variants: Iterable[Variant], sources: Path) -> Path:
    """Returns a harness that has these variants, whose `kept` folders lie under `sources`."""
    own = _own(toolchain, variants)
    plain = build(toolchain)
    if not own:
        return plain
    with file_lock(toolchain.folder / "lock"):
        builds = [OwnBuild(toolchain, variant) for variant in own]
        harness = plain.with_name(f"{plain.name}-{digest([file_digest(plain), *map(str, builds)])}")
        if not harness.exists():
            with ThreadPoolExecutor(usable_cpus()) as pool:
                list(pool.map(lambda one: one.compile(sources), builds))
            _link(toolchain, builds).replace(harness)
    return harness


def _own(toolchain: Toolchain, variants: Iterable[Variant]) -> list[Variant]:
    own: dict[str, Variant] = {}
    for variant in variants:
        if own.setdefault(variant.name, variant).sources != variant.sources:
            raise InputError(f"two different kernels are both named '{variant.name}'; rename one")
    chosen = (own[name] for name in sorted(own))
    return [one for one in chosen if one.recipe and (toolchain.nvcc or one.device == "cpu")]


class OwnBuild:
    """One object file, in which no symbol is visible to any other."""

    def __init__(self, toolchain: Toolchain, variant: Variant) -> None:
        assert variant.recipe is not None
        self._toolchain = toolchain
        self._variant = variant
        self._recipe: Recipe = variant.recipe
        self._compiler = _compiler(toolchain, _SUFFIXES[variant.device])
        method = source_digest([paths.TREE / _ADOPT, Path(__file__)])
        key = digest([variant.name, variant.sources, asdict(self._recipe), self._compiler, method])
        self.object = toolchain.folder / "own" / f"{key}.o"

    def __str__(self) -> str:
        return f"own/{self.object.name}"

    def compile(self, sources: Path) -> None:
        if self.object.exists():
            return
        recipe, source = self._recipe, sources.absolute() / self._variant.kept
        self.object.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.object.parent) as name:
            folder = Path(name)
            searched = [str(PurePath(recipe.file).parent), *recipe.include]
            for index, inside in enumerate(searched):
                (folder / f"include-{index}").symlink_to(source / inside)
            unit = "unit" + _SUFFIXES[self._variant.device]
            write_text(folder / unit, self._unit(read_text(source / recipe.file)))
            program, *common = self._compiler
            include = [f"-Iinclude-{index}" for index in range(len(searched))]
            done = _run(
                [program, *include, *common, *recipe.flags, "-c", unit, "-o", "a.o"], folder
            )
            if done.returncode != 0 or not (folder / "a.o").exists():
                log = self.object.with_suffix(".log")
                write_text(log, said := re.sub(r"\binclude-\d+/", "", done.stdout))
                raise InputError(
                    f"the kernel {self._variant.name} does not compile; its log is {log}\n"
                    + _from_first_error(said)
                )
            self._hide_symbols(folder)

    def _unit(self, text: str) -> str:
        recipe, variant = self._recipe, self._variant
        shown = re.sub(r'[^ -~]|["\\]', "_", PurePath(recipe.file).name)  # PTX takes only these
        names = ", ".join(
            json.dumps(n, ensure_ascii=False) for n in (recipe.declared, variant.name)
        )
        return "\n".join(
            [
                f'#include "{_ADOPT}"',
                *(f"#define {name} {value}" for name, value in recipe.define.items()),
                f'#line 1 "{shown}"',
                text,
                "\n[[maybe_unused]] static const bool cipherbench_adopted =",
                f"    ::cipherbench::harness::adopt(::cipherbench::registry(), {names},",
                f"                                  ::cipherbench::Device::{variant.device});\n",
            ]
        )

    def _hide_symbols(self, folder: Path) -> None:
        """Otherwise the linker would keep one copy of each inline function and template, and every
        build would run the first one's code."""
        tools = self._toolchain.settings()
        for command in [
            [tools["CMAKE_LINKER"], "-r", "--force-group-allocation", "a.o", "-o", "b.o"],
            [tools["CMAKE_OBJCOPY"], "--wildcard", "--localize-symbol=*", "b.o"],
        ]:
            if not shutil.which(command[0]):
                raise ToolError("a study's own kernels need ld and objcopy, from GNU binutils")
            if (done := _run(command, folder)).returncode != 0:
                raise ToolError(f"{command[0]} failed on {self._variant.name}:\n{done.stdout}")
        (folder / "b.o").replace(self.object)


def _compiler(toolchain: Toolchain, suffix: str) -> list[str]:
    """The command that CMake gives the variants in kernels/, less its files."""
    entries = json.loads((toolchain.folder / "compile_commands.json").read_bytes())
    shipped = (one for one in entries if Path(one["file"]).parents[2] == paths.TREE / "kernels")
    command = next(one["command"] for one in shipped if one["file"].endswith(suffix))
    words: list[str] = []
    for word in shlex.split(command):
        if word in ("-o", "-c"):
            break
        # The Makefile generator puts nvcc's include folders in a file, with a relative path.
        words.append(str(toolchain.folder / word) if word.endswith(".rsp") else word)
    if "clang" not in toolchain.cxx_version:  # objcopy cannot make GCC's unique symbols local
        words.append("-Xcompiler=-fno-gnu-unique" if suffix == ".cu" else "-fno-gnu-unique")
    return words


def _link(toolchain: Toolchain, builds: Sequence[OwnBuild]) -> Path:
    folder = toolchain.folder
    write_text(folder / "own/objects.txt", "".join(f"{one}\n" for one in builds))
    (linked := folder / "cipherbench-own").unlink(missing_ok=True)
    try:
        run_cmake(folder, ["--build", str(folder), "--target", linked.name])
    except ToolError as error:
        if missing := dict.fromkeys(re.findall(r"undefined reference to .*", str(error))):
            message = "the study's kernels do not link; each must be whole in its file and headers"
            raise InputError("\n".join([message, *missing])) from None
        raise
    return linked


def _run(command: Sequence[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def _from_first_error(output: str) -> str:
    """The first error is the cause, and warnings may stand before it."""
    lines = output.splitlines()
    first = next((i for i, line in enumerate(lines) if re.search(r"\b(error|fatal)\b", line)), 0)
    return "\n".join(lines[max(first - 3, 0) :][:_MESSAGE_LINES])
