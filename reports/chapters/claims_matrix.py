"""Every claim, with a column for each machine beside the published one."""

from collections import defaultdict
from collections.abc import Sequence

from analysis.comparison import Machine
from analysis.findings import judgements_of
from analysis.measured import Sampling
from analysis.verdicts import FAILS, HOLDS, INCONCLUSIVE, Judgement, Result
from reports import tables, wording
from reports.chapters.pages import Chapter
from reports.tables import Entry, Table

#: Short enough for ten columns, and in the order in which a column sorts.
_ANSWERS = {HOLDS: "yes", INCONCLUSIVE: "unsure", FAILS: "no"}


def add_claims_matrix(chapter: Chapter, machines: Sequence[Machine], sampling: Sampling) -> None:
    claims: dict[tuple[str, str, str], dict[Machine, Judgement]] = defaultdict(dict)
    for machine in machines:
        for study in machine.studies:
            for judgement in judgements_of(study):
                claims[study.plan.name, judgement.claim.id, judgement.claim.text][machine] = (
                    judgement
                )
    rows = []
    for (study_name, name, text), judged in claims.items():
        measured = (
            judgement.leading for judgement in judged.values() if judgement.verdict in _ANSWERS
        )
        if test := next(measured, None):
            rows.append(
                [
                    tables.words(f"{study_name} {name}. {text}", test.test.label),
                    Entry(
                        wording.with_unit(test.published) or tables.MISSING, test.published.value
                    ),
                    *(_entry(judged.get(machine), test) for machine in machines),
                ]
            )
    if rows:
        caption = (
            "Whether each published claim holds on each machine. The verdict covers all of a "
            "claim's tests, and the figure under it is that of one test, the same across the row."
        )
        headings = ["Claim", "Published", *(machine.name for machine in machines)]
        chapter.add_table("claims", caption, Table(headings, rows), sampling)


def _entry(judgement: Judgement | None, shown: Result) -> Entry:
    if judgement is None or judgement.verdict not in _ANSWERS:
        return Entry(tables.MISSING, hint="not measured")
    same = [result for result in judgement.results if result.test == shown.test]
    return Entry(
        _ANSWERS[judgement.verdict],
        list(_ANSWERS).index(judgement.verdict),
        details=tuple(filter(None, (wording.with_unit(result.ours) for result in same[:1]))),
        notes=wording.size_notes(same[0]) if same else (),
        style=judgement.verdict.replace(" ", "-"),
        hint="; ".join(filter(None, [judgement.verdict, judgement.direction, judgement.remark])),
    )
