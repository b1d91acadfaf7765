"""Variants as their files' opening comments describe them, read without building anything."""

import fnmatch
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from cipherbench.base import paths
from cipherbench.base.document import as_list, parse_document, read_text
from cipherbench.base.errors import InputError, one_of, unknown
from cipherbench.base.units import parse_count, parse_number
from cipherbench.model.algorithms import ALGORITHMS
from cipherbench.model.sources import Source

#: The axes that apply only where a variant lists them.
OWN_AXES = (
    "threads",
    "threads_per_block",
    "grid",
    "granularity",
    "shared_memory",
    "key_passing",
    "message_size",
    "vector_bits",
)
_REQUIRED = ("name", "description", "algorithms")
_KEYS = (*_REQUIRED, "axes", "planning_gb_per_s", "cell_bytes")
DEVICES = {".cpp": "cpu", ".cu": "gpu"}
_T = TypeVar("_T")


@dataclass(frozen=True)
class Recipe:
    """How one build of a study's own kernel is compiled. Paths are within its kept source."""

    #: What the study calls all the builds of this file.
    kernel: str
    #: The name in the file's opening comment.
    declared: str
    file: str
    include: list[str]
    flags: list[str]
    define: dict[str, str]


@dataclass(frozen=True)
class Variant:
    name: str
    description: str
    device: str
    algorithms: list[str]
    axes: list[str]
    #: A rough speed (one CPU thread, or a whole GPU), used only to forecast a run's length.
    planning_gb_per_s: float
    #: A digest of the file, of every header that it includes but the system's, and of the recipe.
    sources: str
    #: The memory that holds one byte of the message, for the same forecast.
    cell_bytes: int = 1
    #: The folder of a result set that holds its source.
    kept: str = ""
    #: None for a variant that CMake builds.
    recipe: Recipe | None = None
    #: None once the variant has been stored.
    source: Source | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        fields = asdict(replace(self, source=None))
        return {key: value for key, value in fields.items() if value is not None}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Variant":
        recipe = Recipe(**fields["recipe"]) if "recipe" in fields else None
        return cls(**{**fields, "recipe": recipe})


Variants = Mapping[str, Variant]


def find_variants() -> dict[str, Variant]:
    variants: dict[str, Variant] = {}
    shipped = [
        paths.TREE / name for name in ("kernels/variants/cpu", "kernels/variants/gpu", "kernels")
    ]
    for folder in [*shipped, *paths.extra_kernel_folders()]:
        if not folder.is_dir():
            raise InputError(f"CIPHERBENCH_KERNELS names {folder}, which is not a folder")
        for path in sorted(folder.iterdir()):
            if path.suffix in DEVICES:
                variant = read_variant(path)
                if variants.setdefault(variant.name, variant) is not variant:
                    raise InputError(f"{path}: another file is already named '{variant.name}'")
    return variants


def builds_of(name: str, variants: Variants) -> list[str]:
    """Every build of the kernel with this name, or else the one variant that has it."""
    kernels: dict[str, list[str]] = {name: [name] for name in variants}
    for variant in variants.values():
        if variant.recipe and variant.recipe.kernel != variant.name:
            kernels.setdefault(variant.recipe.kernel, []).append(variant.name)
    return kernels[one_of("variant", name, kernels)]


def one_variant(name: str, variants: Variants) -> str:
    if name in variants:
        return name
    first, *others = builds_of(name, variants)
    if others:
        raise InputError(f"'{name}' has {1 + len(others)} builds; name one of them, as '{first}'")
    return first


def variant_name(text: object) -> str:
    if not isinstance(text, str) or not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", text, re.ASCII):
        raise InputError(f"the name '{text}' must be up to 64 letters, digits, '-', '_' and '.'")
    return text


def read_variant(path: Path, include: Sequence[Path] = ()) -> Variant:
    if path.suffix not in DEVICES:
        raise InputError(f"{path}: a variant is a .cpp (CPU) or .cu (GPU) file")
    match = re.search(r"^// ?---[ \t\r]*\n(.*?)^// ?---", read_text(path), re.DOTALL | re.MULTILINE)
    if not match:
        raise InputError(f"{path}: a variant opens with a YAML comment between two '// ---' lines")
    above = "\n" * match.string.count("\n", 0, match.start(1))
    header = parse_document(above + re.sub(r"(?m)^// ?", "", match[1]), str(path))
    fields = header.data
    for key, value in fields.items() if isinstance(fields, dict) else []:
        if key not in _KEYS:
            raise header.error((key,), unknown("key", key, _KEYS))
        items = as_list(value) if key in ("algorithms", "axes") else [value]
        if not all(isinstance(item, str) for item in items):
            raise header.error((key,), "expected plain text")
    if not isinstance(fields, dict) or not all(map(fields.get, _REQUIRED)):
        raise header.error((), f"the opening comment needs {', '.join(_REQUIRED)}")

    def read(key: str, parse: Callable[[Any], _T], default: object = "1") -> _T:
        with header.at(key):
            return parse(fields.get(key, default))

    name, source = read("name", variant_name), Source.read(path, include)
    return Variant(
        name=name,
        description=fields["description"],
        device=DEVICES[path.suffix],
        algorithms=read("algorithms", _algorithms),
        axes=read("axes", lambda axes: [one_of("axis", a, OWN_AXES) for a in as_list(axes)], []),
        planning_gb_per_s=read("planning_gb_per_s", _speed),
        sources=source.digest,
        cell_bytes=read("cell_bytes", parse_count),
        kept=f"kernels/{name}/{source.digest}",
        source=source,
    )


def _speed(text: str) -> float:
    if (speed := parse_number(text)) <= 0:
        raise InputError(f"'{text}' must be above 0")
    return speed


def _algorithms(patterns: str | list[str]) -> list[str]:
    names: list[str] = []
    for pattern in as_list(patterns):
        names += fnmatch.filter(ALGORITHMS, pattern.lower()) or [
            one_of("algorithm", pattern, ALGORITHMS)
        ]
    return list(dict.fromkeys(names))
