"""A paper's numbers, in our axes and units, each with its source and any erratum."""

import csv
import io
from dataclasses import dataclass

from cipherbench.base.document import read_text
from cipherbench.base.errors import InputError
from cipherbench.base.units import parse_count, parse_number
from cipherbench.model.axes import AXES
from cipherbench.study.definition import Study, StudyFile
from cipherbench.study.quantities import Quantity, refine

_QUANTITY_KEYS = ("metric", "statistic", "round", "show", "best_of", "forecast_from")


@dataclass(frozen=True)
class PublishedNumber:
    quantity: Quantity
    #: In seconds, bytes a second, or as a plain ratio.
    value: float
    source: str
    machine: str
    printed: str
    samples: int | None
    note: str
    misprint: bool


def published_text(study: StudyFile) -> str:
    """The text of the study's CSV file, checked by parsing it. Empty if the study has none."""
    name = study.data.get("paper", {}).get("numbers")
    if name is None:
        return ""
    with study.document.at("paper", "numbers"):
        text = read_text(study.path.parent / name)
        parse_published(text, study)
    return text


def parse_published(text: str, study: Study) -> list[PublishedNumber]:
    lines = [line for line in io.StringIO(text) if not line.startswith("#")]
    numbers = []
    for index, row in enumerate(csv.DictReader(lines), start=1):
        try:
            numbers.append(_number({key: cell for key, cell in row.items() if cell}, study))
        except InputError as error:
            raise InputError(f"row {index} of the published numbers: {error}") from None
    return numbers


def _number(row: dict[str, str], study: Study) -> PublishedNumber:
    def axes(prefix: str) -> dict[str, str]:
        names = (name for name in ("implementation", *AXES) if prefix + name in row)
        return {name: row[prefix + name] for name in names}

    given: dict[str, object] = {key: row[key] for key in _QUANTITY_KEYS if key in row}
    given["where"] = axes("")
    if over := axes("over_"):
        given["over"] = over
    return PublishedNumber(
        quantity=refine(Quantity(), given, study.vocabulary),
        value=parse_number(row.get("value", "")),
        source=row.get("source", ""),
        machine=row.get("machine", ""),
        printed=row.get("printed", ""),
        samples=parse_count(row["samples"]) if "samples" in row else None,
        note=row.get("note", ""),
        misprint=row.get("misprint") == "yes",
    )
