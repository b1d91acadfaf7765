"""A study under one preset, with all that is needed to read its samples anywhere."""

import functools
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cipherbench.base.document import Document
from cipherbench.model.axes import Axes, Value
from cipherbench.model.cases import Case
from cipherbench.model.variants import Variant
from cipherbench.study.catalogue import Catalogue
from cipherbench.study.definition import Study, StudyFile
from cipherbench.study.presets import Protocol
from cipherbench.study.published import published_text


@dataclass
class Plan:
    study: Study
    preset: str
    protocol: Protocol
    cases: list[Case]
    implied: Axes
    published: str
    #: By case id. Only samples that carry these are summarised; the build supplies them.
    fingerprints: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, study: StudyFile, preset: str) -> "Plan":
        protocol, cases = study.protocols[preset], study.cases[preset]
        return cls(study, preset, protocol, cases, study.implied, published_text(study))

    @property
    def name(self) -> str:
        return self.study.name

    @functools.cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.cases, self.study.vocabulary, self.implied, self.study.baseline)

    @property
    def variants(self) -> list[Variant]:
        """Those that have a case."""
        return [self.study.vocabulary.variants[v] for v in {c.variant: None for c in self.cases}]

    def write_sources(self, folder: Path) -> None:
        """As they were when the study was read, so that a later edit cannot slip into its run."""
        for kept, source in {variant.kept: variant.source for variant in self.variants}.items():
            if source is not None:
                source.write(folder / kept)

    def to_json(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "protocol": asdict(self.protocol),
            "study": self.study.data,
            "variants": [variant.to_json() for variant in self.study.vocabulary.variants.values()],
            "implied": self.implied,
            "cases": {case.id: case.chosen() for case in self.cases},
            "fingerprints": self.fingerprints,
            "published": self.published,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Plan":
        variants = {fields["name"]: Variant.from_json(fields) for fields in data["variants"]}
        study = Study(Document(f"the study {data['study']['name']}", data["study"]), variants)
        chosen: dict[str, dict[str, Value]] = data["cases"]
        cases = [Case(key, study.vocabulary.case(axes).axes) for key, axes in chosen.items()]
        implied = data["implied"]
        protocol = Protocol(**data["protocol"])
        return cls(
            study, data["preset"], protocol, cases, implied, data["published"], data["fingerprints"]
        )
