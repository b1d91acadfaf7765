"""Which profile jobs would gain nothing, so that a rerun neither starts nor queues them."""

from cipherbench.base.files import read_json, write_json, write_text
from cipherbench.store.profile_store import Missing, Profile
from cipherbench.study.plan import Plan
from cipherbench.workflow.run import RequestedStudy, Run, profile_name
from harness.measure.outstanding import Outstanding
from harness.ncu.failures import NoProfileError, not_timed
from harness.ncu.profiling import without_counters

#: Stands for any want of a profile that another study's attempt says nothing about.
_OWN = "own"


class ProfileNeeds:
    """What stops ncu on a whole machine, such as a missing permission, is tried once a run."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._file = run.work / "stopped-profiles.json"
        self._stopped: dict[int, str] = {}

    def note(self, index: int, study: RequestedStudy, plan: Plan, rounds: Outstanding) -> None:
        """In the plan job."""
        kept = without_counters(self._run, study, plan)
        if kept and not rounds.all_idle():
            return
        histories = rounds.journals.histories
        causes = {
            _cause(one)
            for case, one in kept.items()
            if not (histories[case.id].records and one == not_timed(histories[case.id].reason))
        }
        if not causes:
            self._mark_idle(index)
        elif len(causes) == 1 and causes != {_OWN}:
            self._stopped[index] = causes.pop()

    def save(self) -> None:
        write_json(self._file, self._stopped)

    def spare_others(self, study: RequestedStudy) -> None:
        """After this study's profile job: those that were stopped as it has been would be again."""
        kept = without_counters(self._run, study, self._run.results.plan(study.name))
        causes = set(map(_cause, kept.values()))
        for index, cause in read_json(self._file).items():
            if cause in causes:
                self._mark_idle(int(index))

    def _mark_idle(self, index: int) -> None:
        write_text(self._run.idle_file(profile_name(index)), "")


def _cause(kept: Profile | Missing) -> str:
    if isinstance(kept, Missing) and NoProfileError(kept).holds_for_all:
        return kept.reason
    return _OWN
