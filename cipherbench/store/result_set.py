"""A result set: everything that one machine measured, in one folder that can be moved."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from cipherbench.base import paths
from cipherbench.base.errors import InputError, unknown
from cipherbench.base.files import read_json, write_json
from cipherbench.store.journal import Journals, Record, files_in
from cipherbench.study.plan import Plan

FORMAT_VERSION = 1

Facts = dict[str, Any]

#: What a report reads of a run's facts. A key that ends in ? may be null.
_FACTS = {
    "date": str,
    "system": str,
    "hardware": {
        "cpu": str,
        "cpus": int,
        "memory_bytes": int,
        "gpu?": {"name": str, "multiprocessors": int, "clock_mhz": int, "memory_bytes": int},
        "no_gpu?": str,
    },
    "driver?": str,
    "toolkit": {"cuda?": str, "architectures": list, "compiler": str, "openssl": str},
    "flags": {"cxx": str},
    "commit?": str,
    "versions": dict,
}
_RECORDS: dict[str, dict[str, type]] = {
    "ok": {"ns": dict, "resolved": dict},
    "skipped": {"reason": str},
    "failed": {"reason": str, "cause": str},
}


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
            if (lacking := _lacking(read_json(path), _FACTS)) is not None:
                raise InputError(f"{path} is damaged: it has no valid {lacking or 'facts'}")
        for study in self._summarised():
            journals = self.folder / "journals" / study
            if not self.plan_file(study).is_file() or not files_in(journals):
                raise InputError(f"{self.folder} is damaged: the files of {study} are missing")

    def _summarised(self) -> list[str]:
        """The studies that summary.csv has measurements of, and that the set has any trace of. To
        drop a study from a set, one deletes both its plan and its journals."""
        try:
            with self.summary_file.open(newline="", encoding="utf-8") as file:
                rows = [row for row in csv.DictReader(file) if row.get("status") == "ok"]
        except (OSError, ValueError, csv.Error):
            return []
        traces = {path.stem for path in self.folder.glob("studies/*.json")}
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
            return Plan.from_json(data)
        except InputError as error:
            raise InputError(f"{path} is damaged, or from a newer cipherbench: {error}") from None
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error!r}") from None

    def plans(self) -> list[Plan]:
        return [self.plan(path.stem) for path in sorted(self.folder.glob("studies/*.json"))]

    def store_plan(self, plan: Plan) -> None:
        data = plan.to_json()
        data["study"] = _without_folders(data["study"])
        write_json(self.plan_file(plan.name), data, indent=None)

    def journal_file(self, study: str, run: str, round_number: int) -> Path:
        return self.folder / "journals" / study / f"{run}-round-{round_number}.jsonl"

    def journals(self, plan: Plan) -> Journals:
        files = files_in(self.folder / "journals" / plan.name)
        try:
            journals = Journals.read(files, plan.fingerprints)
            for case in plan.cases:
                history = journals.histories.get(case.id)
                for record in history.records if history else []:
                    _check_record(record, case.clock)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            message = f"a journal of {plan.name} in {self.folder} is damaged: {error!r}"
            raise InputError(message) from None
        return journals


def _lacking(value: object, shape: object) -> str | None:
    """The first place at which `value` does not have that shape; empty if that is its top."""
    if isinstance(shape, type):
        return None if isinstance(value, shape) else ""
    if not isinstance(value, dict) or not isinstance(shape, dict):
        return ""
    for key, inner in shape.items():
        name = key.removesuffix("?")
        if name not in value:
            return str(name)
        excused = value[name] is None and name != key
        if not excused and (place := _lacking(value[name], inner)) is not None:
            return f"{name}.{place}".rstrip(".")
    return None


def _check_record(record: Record, clock: str) -> None:
    own = _RECORDS[record["status"]]
    if lacking := _lacking(record, {"run": str, "round": int, "level": str, **own}):
        raise KeyError(lacking)
    if record["status"] == "ok":
        count = len(record["ns"][clock])
        for times in record["ns"].values():
            if not 0 < len(times) == count or not math.isfinite(sum(times)):
                raise ValueError(f"the samples of case {record['case']}")


def _without_folders(value: Any, place: tuple[str, ...] = ()) -> Any:
    """A study with the files that it names cut down to their names, which is all that a set needs.
    Their folders may name the user."""
    if isinstance(value, dict):
        return {key: _without_folders(item, (*place, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_folders(item, place) for item in value]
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
