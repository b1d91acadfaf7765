"""A study under one preset, with all that is needed to read its samples anywhere."""

import functools
from dataclasses import asdict, dataclass, field
from typing import Any

from cipherbench.base.document import Document
from cipherbench.model.axes import AXES, Axes
from cipherbench.model.cases import Case
from cipherbench.model.variants import Variant
from cipherbench.study.catalogue import Catalogue
from cipherbench.study.definition import Study, StudyFile
from cipherbench.study.presets import Protocol
from cipherbench.study.published import published_text

#: A digest for each named part of what a case's samples depend on.
Fingerprint = dict[str, str]


@dataclass
class Plan:
    study: Study
    preset: str
    protocol: Protocol
    cases: list[Case]
    implied: Axes
    published: str
    #: By case id. Only samples that carry these are summarised; the harness supplies them.
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    #: The result set's archive that holds the study and its sources.
    sources: str = ""

    @classmethod
    def of(cls, study: StudyFile, preset: str) -> "Plan":
        protocol, cases = study.protocols[preset], study.cases[preset]
        # A selection must mean the same in a stored study when a default has changed since.
        defaults = {
            name: axis.default
            for name, axis in AXES.items()
            if not axis.required and not callable(axis.default)
        }
        return cls(study, preset, protocol, cases, defaults | study.implied, published_text(study))

    @property
    def name(self) -> str:
        return self.study.name

    @functools.cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.cases, self.study.vocabulary, self.implied, self.study.baseline)

    def to_json(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "protocol": asdict(self.protocol),
            "study": self.study.data,
            "variants": [variant.to_json() for variant in self.study.vocabulary.variants.values()],
            "implied": self.implied,
            "cases": {case.id: case.axes for case in self.cases},
            "fingerprints": self.fingerprints,
            "published": self.published,
            "sources": self.sources,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Plan":
        variants = {fields["name"]: Variant.from_json(fields) for fields in data["variants"]}
        study = Study(Document(f"the study {data['study']['name']}", data["study"]), variants)
        # Only an axis that is newer than the plan takes its default.
        cases = [Case(key, study.vocabulary.case(axes).axes) for key, axes in data["cases"].items()]
        stored = {key: data[key] for key in ("implied", "published", "fingerprints", "sources")}
        return cls(study, data["preset"], Protocol(**data["protocol"]), cases, **stored)
