"""Result sets on disk for tests, made from the recorded H100's."""

import gzip
import json

from cipherbench.base.files import read_json, write_json
from cipherbench.store import journal
from cipherbench.store.result_set import ResultSet, locate_set

H100 = locate_set("h100")


def h100_copy(folder, studies=("frontier",), change=None, gpu=None, study=None):
    """`change(case, record)` edits a record, or returns False to drop it. `gpu` goes over the GPU's
    facts, and `study(data)` edits a stored plan."""
    facts = H100.machine()
    facts["hardware"]["gpu"] |= gpu or {}
    results = ResultSet(folder)
    results.record_run(facts)
    for name in studies:
        data = read_json(H100.plan_file(name))
        if study:
            study(data)
        stored = data["study"]["name"]
        write_json(results.plan_file(stored), data)
        cases = H100.plan(name).catalogue.cases
        (folder / "journals" / stored).mkdir(parents=True)
        for file in journal.files_in(H100.folder / "journals" / name):
            kept = [
                json.dumps(record)
                for record in journal.read(file)
                if not change
                or record.get("case") not in cases
                or change(cases[record["case"]], record) is not False
            ]
            content = gzip.compress("\n".join(kept).encode(), compresslevel=1)
            (folder / "journals" / stored / file.name).write_bytes(content)
    return results


def first_round(results, study):
    """A journal that has samples. Round 0's has none."""
    return min(results.folder.glob(f"journals/{study}/*-round-1.*"))


def slowed(factor):
    """A change that multiplies each case's times by `factor(case)`."""

    def change(case, record):
        by = factor(case)
        for times in record.get("ns", {}).values():
            times[:] = [round(time * by) for time in times]

    return change
