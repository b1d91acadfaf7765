"""A variant: one build of one kernel's file."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from cipherbench.base.errors import InputError, one_of
from cipherbench.model import openssl
from cipherbench.model.traits import Algorithm

DEVICES = {".cpp": "cpu", ".cu": "gpu"}
#: Written to be read, as a study's own references are, or as a paper wrote them. Beating them is no
#: reason to offload.
PLAIN_VARIANTS = (
    *("cpu-textbook", "cpu-plain-hash", "cpu-ttable", "cpu-ttable-unoptimised"),
    *("cpu-stepwise-galois", "cpu-stepwise-int", "cpu-stepwise-local-sbox", "cpu-stepwise-tables"),
)
#: The CPU's part of a split transfer is run by the first of these that can.
SPLIT_PARTNERS = ("cpu-vaes", "cpu-openssl")


@dataclass(frozen=True)
class Recipe:
    """How a variant is compiled. Paths are those of a result set's archive of sources."""

    #: What the study calls all the builds of this file.
    kernel: str
    #: The name in the file's opening comment.
    declared: str
    file: str
    include: list[str]
    flags: list[str]
    define: dict[str, str]
    #: Further files to compile, and the libraries to link: as names, or by their files' last parts.
    sources: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    #: The file is the reference of a study's own algorithm, and no class of a variant.
    is_reference: bool = False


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
    #: None for a shipped variant that was stored in format 1.
    recipe: Recipe | None = None
    #: Its file and headers as they were read. Empty once the variant has been stored.
    files: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    #: Where they were read: its file, and then its folders of headers. Not stored either.
    origin: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    #: The same for its further sources; and its libraries, each a name or a file.
    source_origins: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    libraries: tuple[str | Path, ...] = field(default=(), compare=False, repr=False)
    #: For the twin of a variant, the commit that it was read from.
    commit: str | None = None

    @property
    def shipped(self) -> bool:
        return self.recipe is None or self.recipe.file.startswith("kernels/variants/")

    def lists(self, algorithm: Algorithm) -> bool:
        if algorithm.reference and self.shipped:  # it may have taken the name of one of ours
            return False
        is_openssl = self.recipe is not None and self.recipe.declared == openssl.VARIANT
        return algorithm.name in self.algorithms or (
            is_openssl and algorithm.family == openssl.FAMILY
        )

    @property
    def own_flags(self) -> str:
        """What its opening comment and its study add to the compiler's flags."""
        flags, define = (self.recipe.flags, self.recipe.define) if self.recipe else ([], {})
        return " ".join([*flags, *(f"-D{name}={value}" for name, value in define.items())])

    @functools.cached_property
    def mentions(self) -> frozenset[str]:
        """What may name the other variants that it takes from `registry()`: each quoted word."""
        texts = [text for name, text in self.files.items() if not name.startswith("kernels/")]
        if not self.recipe or not any(b"registry" in text for text in texts):
            return frozenset()
        texts += (value.encode() for value in self.recipe.define.values())
        words = (word.decode() for text in texts for word in re.findall(rb'"([\w.-]+)"', text))
        return frozenset(words) - {self.recipe.declared}

    def to_json(self) -> dict[str, Any]:
        fields = asdict(replace(self, files={}))
        del fields["files"], fields["origin"], fields["source_origins"], fields["libraries"]
        return {key: value for key, value in fields.items() if value is not None}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Variant":
        recipe = Recipe(**fields["recipe"]) if "recipe" in fields else None
        return cls(**{**fields, "recipe": recipe})


Variants = Mapping[str, Variant]


def with_used(names: Iterable[str], variants: Variants) -> dict[str, Variant]:
    """Those variants, and all that they take from `registry()`."""
    found: dict[str, Variant] = {}
    waiting = list(names)
    for name in waiting:
        if name in variants and name not in found:
            found[name] = variants[name]
            waiting += sorted(variants[name].mentions)
    return found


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
