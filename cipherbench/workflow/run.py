"""One run: what was asked, and the working folder through which its jobs share that."""

import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cipherbench.base.errors import InputError, one_of
from cipherbench.base.files import (
    digest,
    folder_name,
    read_json,
    remove_partial_files,
    slug,
    write_json,
)
from cipherbench.model.cases import Case
from cipherbench.model.variants import find_variants
from cipherbench.store.result_set import ResultSet
from cipherbench.study.definition import StudyFile, locate_study, shipped_studies
from cipherbench.study.plan import Plan
from cipherbench.study.presets import PRESETS

#: Tells the Snakefile and its jobs which run's working folder they belong to.
RUN_VARIABLE = "CIPHERBENCH_RUN"


@dataclass
class Target:
    """A study, or some of its exhibits."""

    plan: Plan
    inputs: dict[str, Path]
    #: Empty for the whole study.
    exhibits: list[str]
    cases: list[Case]


def choose_targets(names: Sequence[str], preset: str) -> list[Target]:
    """From `STUDY`, `FILE.yaml`, and either with `:EXHIBIT`; every shipped study if none."""
    preset = one_of("preset", preset, PRESETS)
    wanted: dict[Path, list[str]] = {}
    for name in names or list(shipped_studies()):
        study, colon, exhibit = name.rpartition(":")
        if not colon or Path(name).is_file():
            study, exhibit = name, ""
        elif not exhibit:
            raise InputError(f"name an exhibit after the colon in '{name}'")
        wanted.setdefault(locate_study(study), []).append(exhibit)
    variants = find_variants()
    targets = [_target(StudyFile(path, variants), preset, ids) for path, ids in wanted.items()]
    studies = [slug(target.plan.name) for target in targets]
    for name in studies:
        if studies.count(name) > 1:
            raise InputError(f"two studies are both named '{name}'; rename one")
    return targets


def _target(study: StudyFile, preset: str, wanted: list[str]) -> Target:
    plan = Plan.of(study, preset)
    if not any(wanted):
        return Target(plan, study.inputs, [], plan.cases)
    exhibits = {exhibit.id: exhibit for exhibit in study.exhibits(plan.catalogue)}
    ids = [one_of(f"exhibit of {study.name}", slug(name), exhibits) for name in wanted if name]
    needed: set[Case] = set()
    for name in ids:
        if not (cases := exhibits[name].cases(plan.catalogue)):
            raise InputError(f"the {preset} preset has no case of {name}; use a larger --preset")
        needed |= cases
    chosen = [case for case in plan.cases if case in needed or not all(wanted)]
    return Target(plan, study.inputs, ids, chosen)


def machine_name(name: str) -> str:
    if folder_name("machine name", name) == "report":
        raise InputError("the machine name 'report' is taken by the report's folder")
    return name


def input_link(study: str, name: str) -> str:
    """The harness opens a study's file through this link in the working folder, because a path
    need not be UTF-8, as JSON must."""
    return f"inputs/{digest([study, name])}"


def round_name(study: int | str, number: int | str) -> str:
    return f"study-{study}-round-{number}"


def profile_name(study: int | str) -> str:
    return f"study-{study}-profile"


@dataclass(frozen=True)
class Run:
    """The working folder lies beside the result set, not in it: it holds this host's paths."""

    work: Path

    @classmethod
    def at(cls, out: Path, machine: str) -> "Run":
        return cls(out.absolute() / ".work" / machine_name(machine))

    def begin(self, targets: Sequence[Target], device: int) -> None:
        """Only journals say what is done, so the stamps of an earlier run go."""
        if self.results.exists:
            self.results.machine()
        shutil.rmtree(self.work, ignore_errors=True)
        remove_partial_files(self.results.folder)
        studies = [
            {
                "name": target.plan.name,
                "rounds": target.plan.protocol.rounds,
                "cases": [case.id for case in target.cases],
                "exhibits": target.exhibits,
                "inputs": {name: str(path) for name, path in target.inputs.items()},
            }
            for target in targets
        ]
        for index, target in enumerate(targets):
            write_json(self.plan_file(index), target.plan.to_json(), indent=None)
            target.plan.write_sources(self.work)
            for file, path in target.inputs.items():
                link = self.work / input_link(target.plan.name, file)
                link.parent.mkdir(exist_ok=True)
                link.symlink_to(path.absolute())
        name = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"
        write_json(self.work / "request.json", {"id": name, "device": device, "studies": studies})

    @property
    def request(self) -> "Request":
        data = read_json(self.work / "request.json")
        studies = [RequestedStudy(**study) for study in data["studies"]]
        return Request(data["id"], data["device"], studies)

    @property
    def results(self) -> ResultSet:
        return ResultSet(self.work.parents[1] / self.work.name)

    @property
    def report_folder(self) -> Path:
        return self.work.parents[1] / "report"

    def plan_file(self, index: int) -> Path:
        return self.work / "plans" / f"{index}.json"

    @property
    def lock_file(self) -> Path:
        """Held for the whole run, so that two runs into one result set take turns."""
        return self.work.with_name(f".{self.work.name}.lock")

    @property
    def report_lock_file(self) -> Path:
        """Runs under several machine names share one report folder."""
        return self.work.with_name(".report.lock")

    @property
    def cluster_file(self) -> Path:
        """What the jobs ask of SLURM. A run on this host has none."""
        return self.work / "cluster.json"

    @property
    def snakemake_folder(self) -> Path:
        """Holds the stamps. The SLURM executor passes its path through a shell, and so on a
        cluster it has a name of ours, and none of the user's."""
        if self.cluster_file.is_file():
            return Path(read_json(self.cluster_file)["folder"])
        return self.work

    def idle_file(self, job: str) -> Path:
        """The plan job leaves one for each job that would find nothing to do."""
        return self.snakemake_folder / "idle" / job

    def memo_file(self, step: str) -> Path:
        """Outlives the run: what a step read and wrote when it last ended."""
        return self.work.with_name(f".{self.work.name}.{step}.json")

    @property
    def log_file(self) -> Path:
        return self.work / "snakemake.log"

    @property
    def facts_file(self) -> Path:
        return self.work / "facts.json"

    @property
    def progress_file(self) -> Path:
        return self.work / "progress.jsonl"

    @property
    def outcome_file(self) -> Path:
        """What the report job found, for the table that ends the run."""
        return self.work / "outcome.json"

    @property
    def refusal_file(self) -> Path:
        """Why a job refused its input."""
        return self.work / "refusal.txt"

    @property
    def failure_file(self) -> Path:
        """Why a job could not go on."""
        return self.work / "failure.txt"


@dataclass(frozen=True)
class RequestedStudy:
    name: str
    rounds: int
    cases: list[str]
    exhibits: list[str]
    inputs: dict[str, str]


@dataclass(frozen=True)
class Request:
    id: str
    device: int
    studies: list[RequestedStudy]
