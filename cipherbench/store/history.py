"""What a study's journals say of each case."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cipherbench.store.format1 import read_fingerprint
from cipherbench.store.journal import Record
from cipherbench.study.plan import Fingerprint


@dataclass
class History:
    """The records of one case that still count, oldest first."""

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


@dataclass
class Journals:
    """All that one study's journals hold."""

    histories: dict[str, History]
    #: Readings of the background load, by run, round and level.
    loads: dict[tuple[str, int, str], list[Record]]
    stale_records: int

    @classmethod
    def of(cls, records: Iterable[Record], fingerprints: Mapping[str, Fingerprint]) -> "Journals":
        """A record counts if it has the case's fingerprint and no forced run has replaced it. A
        wrong output counts for as long as the variant is the same."""
        journals = cls(defaultdict(History), defaultdict(list), 0)
        records = sorted(records, key=lambda record: record["time"])
        replaced = {
            (case, run)
            for record in records
            for case, runs in record.get("replaces", {}).items()
            for run in runs
        }
        for record in records:
            if "level" in record and "case" not in record:
                journals.loads[record["run"], record["round"], record["level"]].append(record)
            elif "case" in record:
                case = record["case"]
                then, now = read_fingerprint(record["fingerprint"]), fingerprints.get(case, {})
                fresh = then == now and (case, record["run"]) not in replaced
                same_variant = "variant" in now and then.get("variant") == now["variant"]
                if fresh or (same_variant and record.get("cause") == "wrong"):
                    journals.histories[case].records.append(record)
                elif record["status"] == "ok":
                    journals.stale_records += 1
        return journals
