"""The questions and warnings on whose a file is: its name may be no ID, or it may merge two people."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import numpy as np

from modedetect.formats.sources.file_names import start_of, without_extensions, without_period
from modedetect.study.importing.assignment import COLUMN, EACH_FILE, NAME, START, AssignedFile, path_choices
from modedetect.study.importing.outcomes import OpenQuestion, Outcome, join_names
from modedetect.study.importing.overlaps import Clash, StoredTraces, Track, find_clashes, new_track
from modedetect.study.importing.ownership import DeploymentsByDevice, deployments_of
from modedetect.study.importing.parallel_reading import ParsedFile, ParsedRecording

_PREVIEW_FIXES = 200


def ask_whose(assigned: AssignedFile, file: ParsedFile) -> Outcome:
    """Return the outcome of a file whose name may not be an ID."""
    name = assigned.source.participant
    path_ids = ({START: start} if (start := start_of(name)) else {}) | {NAME: name}
    points = _sample_points(file.parts[0].days[0]) if file.parts else []
    question = OpenQuestion("whose", assigned.name_subject, points=points, path_ids=path_ids)
    cause = "Its name does not say whose it is."
    hint = "Name the participant with --participant, or use --id-from name if each file's name is an ID."
    if start:
        cause = "The participant's ID could be the whole name of the file, or only its start."
        hint = "Say which with --id-from name or --id-from start, or name the participant with --participant."
    return Outcome(file.outcome.name, "refused", cause, question=question, hints={cause: hint})


def warn_of_merging(assigned: AssignedFile, file: ParsedFile, stored: StoredTraces) -> None:
    """Warn where a file may bring two people under one ID, though nothing in its fixes shows it."""
    source, new = assigned.source, [part for part in file.parts if part.is_new]
    in_column = sorted({part.in_column for part in new if part.in_column})
    if assigned.by == "user" and len(in_column) > 1:
        file.outcome.warn(
            f"Its participant column names {join_names(in_column)}, but all went to {source.participant}."
        )
    is_word = not re.search(r"\d", source.participant) and source.id_level > source.given_level
    if new and not in_column and assigned.by == "path" and is_word:
        participant = str(new[0].recording.filed_as)
        origins = stored.origins(participant)
        names = {without_period(without_extensions(name)) for name in origins}
        if origins and without_period(source.levels[source.given_level]) not in names:
            file.outcome.warn(
                f"It joins {participant}, whose earlier files came from {join_names(sorted(origins), 2)}. "
                "If it is someone else's, move it on Traces.",
                hint="Or use `modedetect recordings --move-to`.",
            )


def ask_about_two_places(
    batch: Sequence[tuple[AssignedFile, ParsedFile]], stored: StoredTraces, deployed: DeploymentsByDevice
) -> None:
    """Turn the outcome of each file that puts someone in two places at once into a question.

    The other new files of the folder or zip that gave its ID wait with it, since they are likely the same person's.
    """
    subjects: dict[str, list[tuple[AssignedFile, ParsedFile]]] = defaultdict(list)
    tracks: dict[str, list[Track]] = defaultdict(list)
    for assigned, file in batch:
        if parts := list(_parts_to_check(assigned, file, deployed)):
            by_column = assigned.by != "user" and any(part.in_column for part in parts)
            subject = assigned.source.path_to() if by_column else assigned.subject
            subjects[subject].append((assigned, file))
            for part in parts:
                track = new_track(part, file.parts, None if assigned.same_person else subject)
                tracks[str(part.recording.filed_as)].append(track)
    for participant, new in tracks.items():
        for subject, clash in find_clashes([*new, *stored.tracks_beside(participant, new)]).items():
            for assigned, file in subjects[subject]:
                file.outcome = _ask_two_places(participant, clash, assigned, file)


def _parts_to_check(
    assigned: AssignedFile, file: ParsedFile, deployed: DeploymentsByDevice
) -> Iterator[ParsedRecording]:
    """Yield the new recordings, except where deployments or a GeoLife tree leave no doubt about whose they are."""
    if file.outcome.status == "imported" and not (assigned.source.in_geolife_tree and assigned.by == "path"):
        yield from (part for part in file.parts if part.is_new and not deployments_of(part.recording, deployed))


def _ask_two_places(participant: str, clash: Clash, assigned: AssignedFile, file: ParsedFile) -> Outcome:
    track, other, (t, distance_m) = clash
    first, second = track.recording.name, other.recording.name
    which = f"{first} and {second}"
    if first == second:
        which = f"two tracks in {first}" if other.subject == track.subject else f"{first} and another file of that name"
    cause = (
        f"It would put {participant} in two places at once: on {datetime.fromtimestamp(t, UTC):%Y-%m-%d at %H:%M} UTC, "
        f"{which} are {distance_m / 1000:,.0f} km apart, and both travel."
    )
    has_column = any(part.in_column for part in file.parts)
    path_ids = {} if has_column else path_choices(assigned)
    choices = [COLUMN] * (has_column and assigned.by == "user")
    choices += [EACH_FILE] * (track.subject != assigned.source.path_to())
    points = [
        point for one in (track, other) for point in _sample_points(one.fixes[:, np.abs(one.fixes[0] - t) < 3600])
    ]
    question = OpenQuestion("two_places", str(track.subject), choices, points=points, path_ids=path_ids)
    hint = _hint(has_column and assigned.by == "user", path_ids)
    return Outcome(file.outcome.name, "refused", cause, question=question, hints={cause: hint})


def _hint(overrides_column: bool, path_ids: dict[str, str]) -> str:
    if overrides_column:
        hint = "To go by its participant column, leave out --participant."
    else:
        ways = [
            answer[1:] if answer in (NAME, START) else f"{answer[1:]} (for {id})" for answer, id in path_ids.items()
        ]
        by_path = f", or take the ID from its path with --id-from {' or '.join(ways)}" * bool(ways)
        hint = f"If it is someone else's, name them with --participant{by_path}."
    return f"{hint} If it is all one person's, add --same-person."


def _sample_points(fixes: np.ndarray) -> list[list[float]]:
    points: list[list[float]] = fixes[1:3, :: fixes.shape[1] // _PREVIEW_FIXES + 1].T.tolist()
    return points
