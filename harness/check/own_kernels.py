"""Where a run and `check` meet the user's own kernels."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from cipherbench.base.errors import InputError
from cipherbench.base.files import read_json, write_bytes
from cipherbench.model.variants import DEVICES, Variant, Variants, builds_of, find_variants
from cipherbench.study.definition import StudyFile
from cipherbench.workflow.run import Run
from harness.build.recipes import build_with
from harness.build.toolchain import Toolchain


def harness_for(run: Run, toolchain: Toolchain) -> Path:
    """Builds what the run's studies need. With nothing changed this takes a moment."""
    variants: list[Variant] = []
    for index in range(len(run.request.studies)):
        plan = read_json(run.plan_file(index))
        used = {axes["variant"] for axes in plan["cases"].values()}
        variants += [Variant.from_json(one) for one in plan["variants"] if one["name"] in used]
    return build_with(toolchain, variants, run.work)


def keep_sources(run: Run) -> None:
    """Earlier versions stay, as their samples do."""
    for path in (run.work / "kernels").rglob("*"):
        if path.is_file():
            write_bytes(run.results.folder / path.relative_to(run.work), path.read_bytes())


def variants_to_check(files: Sequence[str], only: Sequence[str]) -> tuple[Variants, list[str]]:
    """Those that `only` names; or else the kernels of any studies among `files`; or else every
    variant. Also returns the other files."""
    variants = find_variants()
    own: dict[str, Variant] = {}
    others = []
    for name in files:
        path = Path(name)
        if path.suffix.lower() in (".yaml", ".yml"):
            if not (found := StudyFile(path, variants).own):
                raise InputError(f"{path} has no `kernels` to check")
            for variant in found.values():
                if own.setdefault(variant.name, variant).sources != variant.sources:
                    raise InputError(f"{path}: another kernel is also named '{variant.name}'")
        elif path.suffix in DEVICES:
            raise InputError(f"{path}: name it under a study's `kernels`, and check the study")
        else:
            others.append(name)
    variants |= own
    names = [build for name in only for build in builds_of(name, variants)]
    return {name: variants[name] for name in names or own or variants}, others


def harness_with(variants: Iterable[Variant]) -> Path:
    variants = list(variants)
    with tempfile.TemporaryDirectory() as folder:
        for variant in variants:
            if variant.recipe and variant.source:
                variant.source.write(Path(folder, variant.kept))
        return build_with(Toolchain.find(), variants, Path(folder))
