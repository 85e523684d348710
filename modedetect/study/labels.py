"""Importing labels: diaries, GeoLife's labels, mode columns and exports of labels."""

import hashlib
from collections.abc import Iterator

import pandas as pd

from modedetect.timeline.edits import Edit, Mark, Source


def imported_edits(labels: pd.DataFrame) -> Iterator[Edit]:
    """One person's labels (`start`, `end`, `wording`, perhaps `source`) as edits.

    An edit's ID comes from its content, so importing the same labels again changes nothing. Where rows
    overlap, the one that starts later stands, so a short label shows within a long one.
    """
    bulk = labels["source"].eq("bulk") if "source" in labels else pd.Series(False, labels.index)
    source: Source
    for source, rows in (("imported", labels[~bulk]), ("bulk", labels[bulk])):
        spans = zip(rows["start"].tolist(), rows["end"].tolist(), rows["wording"].tolist(), strict=True)
        marks = tuple(Mark("label", *span) for span in sorted(spans, key=lambda span: (span[0], -span[1])))
        if marks:
            content = repr([source, *(mark[1:4] for mark in marks)])
            yield Edit(hashlib.sha256(content.encode()).hexdigest()[:32], "import", source, marks)
