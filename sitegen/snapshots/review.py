"""Holds one page against its snapshot, in the process that computed it."""

from collections.abc import Sequence

from sitegen.model.answers import Answers
from sitegen.model.article import Question
from sitegen.model.review import Review
from sitegen.snapshots.comparing import SnapshotComparison
from sitegen.snapshots.format_1 import changes_since
from sitegen.snapshots.layout import FORMAT, Stored, written
from sitegen.snapshots.record import record_of
from sitegen.snapshots.store import path_of, read_snapshot
from sitegen.storage.files import SiteFiles


def review(files: SiteFiles, name: str, answers: Answers, questions: Sequence[Question]) -> Review:
    record = record_of(answers, questions)
    stored = read_snapshot(files, path_of(name))
    comparison = SnapshotComparison(stored if stored and stored.format == FORMAT else Stored(), record)
    changes = comparison.changes
    if stored and stored.format == 1:
        changes = changes_since(stored.values, answers, questions)
    return Review(
        count=sum(fact.value != "" for fact in record.facts()),
        only_words=all(isinstance(fact.value, str) for fact in record.facts()),
        stored_format=stored.format if stored else None,
        changes=changes if stored else [],
        accepted=written(comparison.accepted) if record.origins else b"",
    )
