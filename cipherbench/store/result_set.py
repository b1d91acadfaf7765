"""A result set: everything that one machine measured, in one folder that can be moved."""

import csv
import functools
from dataclasses import dataclass
from math import isfinite
from pathlib import Path, PurePath
from typing import Any

from cipherbench.base import paths
from cipherbench.base.errors import InputError, unknown
from cipherbench.base.files import read_json, write_json
from cipherbench.base.schemas import read_schema, violations
from cipherbench.store import format1, journal
from cipherbench.store.history import Journals
from cipherbench.study.plan import Plan

FORMAT_VERSION = 2

Facts = dict[str, Any]


@dataclass(frozen=True)
class ResultSet:
    folder: Path
    #: What to call it, where its folder's name will not do.
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or self.folder.name

    @property
    def exists(self) -> bool:
        return (self.folder / "machine.json").is_file()

    @property
    def summary_file(self) -> Path:
        return self.folder / "summary.csv"

    def machine(self) -> Facts:
        """The facts of the last run that measured anything."""
        facts = read_json(self.folder / "machine.json")
        version = facts.get("format_version") if isinstance(facts, dict) else None
        if not isinstance(version, int):
            raise InputError(f"{self.folder} is damaged: machine.json has no format_version")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.folder} has format version {version}, and this cipherbench reads up to "
                f"{FORMAT_VERSION}; upgrade it"
            )
        return dict(facts)

    def check(self) -> None:
        """Refuses a set whose facts are incomplete, or that has lost a study's files. What is wrong
        within a study or a journal shows when that is read."""
        self.machine()
        for path in [self.folder / "machine.json", *self.run_files()]:
            if flaw := _flaw(read_json(path), "facts"):
                raise InputError(f"{path} is damaged: {flaw}")
        for study in self._summarised():
            journals = self.folder / "journals" / study
            if not self.plan_file(study).is_file() or not journal.files_in(journals):
                raise InputError(f"{self.folder} is damaged: the files of {study} are missing")

    def _summarised(self) -> list[str]:
        """The studies that summary.csv has measurements of, and that the set has any trace of. To
        drop a study from a set, one deletes both its plan and its journals."""
        try:
            with self.summary_file.open(newline="", encoding="utf-8") as file:
                rows = [row for row in csv.DictReader(file) if row.get("status") == "ok"]
        except (OSError, ValueError, csv.Error):
            return []
        traces = {path.stem for path in self.plan_files()}
        traces |= {path.name for path in self.folder.glob("journals/*")}
        return sorted(traces.intersection(row.get("study") for row in rows))

    def run_files(self) -> list[Path]:
        return sorted(self.folder.glob("runs/*.json"))

    def runs(self) -> list[Facts]:
        return [read_json(path) for path in self.run_files()]

    def record_run(self, facts: Facts) -> None:
        write_json(self.folder / "runs" / f"{facts['run']}.json", facts)
        write_json(self.folder / "machine.json", {"format_version": FORMAT_VERSION, **facts})

    def plan_file(self, study: str) -> Path:
        return self.folder / "studies" / f"{study}.json"

    def plan(self, study: str) -> Plan:
        path = self.plan_file(study)
        data = read_json(path)
        try:
            return Plan.from_json(data if "format_version" in data else format1.upgrade_plan(data))
        except InputError as error:
            raise InputError(f"{path} is damaged, or from a newer cipherbench: {error}") from None
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error!r}") from None

    def plan_files(self) -> list[Path]:
        return sorted(self.folder.glob("studies/*.json"))

    def plans(self) -> list[Plan]:
        return [self.plan(path.stem) for path in self.plan_files()]

    def store_plan(self, plan: Plan) -> None:
        write_json(self.plan_file(plan.name), _stored_form(plan), indent=None)

    def has_plan(self, plan: Plan) -> bool:
        """Whether it is stored as it is, whichever archive has its sources."""
        path, unset = self.plan_file(plan.name), {"sources": ""}
        stored = read_json(path) if path.is_file() else None
        return isinstance(stored, dict) and stored | unset == _stored_form(plan) | unset

    def journal_file(self, study: str, run: str, round_number: int) -> Path:
        return self.folder / "journals" / study / f"{run}-round-{round_number}.jsonl"

    def journals(self, plan: Plan) -> Journals:
        files = journal.files_in(self.folder / "journals" / plan.name)
        try:
            records = (record for file in files for record in journal.read(file))
            journals = Journals.of(records, plan.fingerprints)
            _check_records(journals, plan)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            message = f"a journal of {plan.name} in {self.folder} is damaged: {error!r}"
            raise InputError(message) from None
        return journals


@functools.cache
def _schema(name: str) -> dict[str, Any]:
    return dict(read_schema("result_set")[name])


def _flaw(value: object, schema: str) -> str | None:
    """The first place at which the value does not fit that schema, and why."""
    for error in violations(value, _schema(schema)):
        return f"{error.json_path.lstrip('$.') or schema}: {error.message[:200]}"
    return None


def _check_records(journals: Journals, plan: Plan) -> None:
    """The schema is slow, and so sees one record of each shape."""
    shapes = set()
    for case in plan.with_twins(plan.cases):
        history = journals.histories.get(case.id)
        for record in history.records if history else []:
            shape = record["status"], *record, *map(type, record.values())
            if shape not in shapes and (flaw := _flaw(record, "record")):
                raise ValueError(flaw)
            shapes.add(shape)
            for times in record["ns"].values() if record["status"] == "ok" else []:
                if not 0 < len(times) == len(record["ns"][case.clock]) or not isfinite(sum(times)):
                    raise ValueError(f"the samples of case {case.id}")


def _stored_form(plan: Plan) -> dict[str, Any]:
    """It says its own format, since parts of a set may be copied over a set of another."""
    study = without_folders(plan.study.data)
    return {"format_version": FORMAT_VERSION, **plan.to_json(), "study": study}


def without_folders(value: Any, place: tuple[str, ...] = ()) -> Any:
    """A study with the files that it names cut down to their names, which is all that a set needs.
    Their folders may name the user."""
    if isinstance(value, dict):
        return {key: without_folders(item, (*place, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [without_folders(item, place) for item in value]
    named = [("paper", "numbers"), ("kernels",), ("kernels", "file"), ("kernels", "include")]
    is_file = place[-1] == "input" or place in named
    return PurePath(value).name if is_file else value


def reference_sets() -> dict[str, ResultSet]:
    files = sorted(paths.REFERENCE.glob("*/machine.json"))
    return {path.parent.name: ResultSet(path.parent) for path in files}


def locate_set(name: str) -> ResultSet:
    """A folder, or a name under reference/."""
    given = ResultSet(Path(name).resolve())
    shipped = reference_sets()
    found = given if given.exists else shipped.get(name.rstrip("/").removeprefix("reference/"))
    if found is None:
        inside = sorted(path.parent for path in Path(name).glob("*/machine.json"))
        if Path(name).is_dir() or "/" in name:
            hint = f"; did you mean {inside[0]}?" if inside else ""
            raise InputError(f"{name} is not a result set: it has no machine.json{hint}")
        raise unknown("result set", name, shipped)
    found.machine()
    return found
