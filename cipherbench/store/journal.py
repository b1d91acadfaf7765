"""Append-only journals of JSON lines, and what their records say of each case."""

import gzip
import json
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cipherbench.base.errors import InputError
from cipherbench.base.files import write_bytes

Record = dict[str, Any]


def append(path: Path, record: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        torn = file.tell() > 0 and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
        file.write(b"\n" * torn + json.dumps(record, separators=(",", ":")).encode() + b"\n")


def seal(path: Path) -> None:
    """Compresses the journal of a round that has ended."""
    if path.exists():
        write_bytes(_sealed(path), gzip.compress(path.read_bytes(), mtime=0), durable=True)
        path.unlink()


def unsealed(path: Path) -> Path:
    """This name, or a like one if its journal is sealed: a cluster can start a job twice."""
    while _sealed(path).exists():
        path = path.with_stem(f"{path.stem}-again")
    return path


def _sealed(path: Path) -> Path:
    return path.with_name(path.name + ".gz")


def files_in(folder: Path) -> list[Path]:
    """A kill while sealing can leave both forms of one journal."""
    still_open = [path for path in folder.glob("*.jsonl") if not _sealed(path).exists()]
    return sorted([*still_open, *folder.glob("*.jsonl.gz")])


def read(path: Path) -> Iterator[Record]:
    """A line that a kill or a full disk cut short is no record, and its case is simply missing."""
    content = path.read_bytes()
    try:
        content = gzip.decompress(content) if path.suffix == ".gz" else content
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    return parse(content.splitlines())


def parse(lines: Iterable[bytes]) -> Iterator[Record]:
    for line in lines:
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict):
            yield record


@dataclass
class History:
    """The fresh records of one case, oldest first."""

    records: list[Record] = field(default_factory=list)

    @property
    def measured(self) -> list[Record]:
        return [record for record in self.records if record["status"] == "ok"]

    @property
    def failure(self) -> Record | None:
        """A wrong output stands for good. Any other failure stands until its round succeeds."""
        succeeded = {record["round"]: record["time"] for record in self.measured}
        for record in self.records:
            mended = succeeded.get(record["round"], 0) > record["time"]
            if record["status"] == "failed" and (record["cause"] == "wrong" or not mended):
                return record
        return None

    @property
    def status(self) -> str:
        return "failed" if self.failure else "ok" if self.measured else "skipped"

    @property
    def reason(self) -> str:
        if self.status == "ok":
            return ""
        return str((self.failure or self.records[-1])["reason"])

    def wants(self, round_number: int, run: str) -> bool:
        """Whether to measure this round. A crash or a skip is tried again by a later run, unless
        the skip was for slowness, which only another protocol changes."""
        for record in self.records:
            settled = record.get("cause") in ("wrong", "slow")
            if settled or (record["status"] == "failed" and record["run"] == run):
                return False
        return all(record["round"] != round_number for record in self.measured)


@dataclass
class Journals:
    """All that one study's journals hold."""

    histories: dict[str, History]
    #: Readings of the background load, by run, round and level.
    loads: dict[tuple[str, int, str], list[Record]]
    stale_records: int

    @classmethod
    def read(cls, files: Iterable[Path], fingerprints: Mapping[str, str]) -> "Journals":
        journals = cls(defaultdict(History), defaultdict(list), 0)
        records = (record for path in files for record in read(path))
        for record in sorted(records, key=lambda record: record["time"]):
            if "case" not in record:
                journals.loads[record["run"], record["round"], record["level"]].append(record)
            elif fingerprints.get(record["case"]) == record["fingerprint"]:
                journals.histories[record["case"]].records.append(record)
            elif record["status"] == "ok":
                journals.stale_records += 1
        return journals
