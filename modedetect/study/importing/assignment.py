"""Decide whose each file of an import is, from its path and the user's answers. A participant column comes later."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from modedetect.errors import Refusal
from modedetect.formats.reading import may_hold_fixes
from modedetect.formats.sources.file_names import is_generic_name, start_of, without_period
from modedetect.formats.sources.finding import Source

NAME, START, FOLDER = "/name", "/start", "/folder"
"""Answers that take the ID from the path. So does a level, counted from what was given: "/1", "/2" and so on."""
COLUMN, EACH_FILE = "/column", "/each"
"""Answers that let the file's own column decide after all, and that ask about a folder's files one by one."""
LOOSE_FILES = "/"
IsData = Callable[[Source], bool]
"""Tells the files that are somebody's from those that only come with them."""


@dataclass(frozen=True)
class Assignment:
    """What the user has said about whose the files of one import are."""

    participant: str | None = None
    """The owner of all files, which overrides their columns, folders and names."""
    id_from: str | None = None
    """Which part of every path is the ID: `NAME`, `START`, `FOLDER` or a level."""
    whose: Mapping[str, str] | None = None
    """The answers on doubtful names, by `name_subject`. Unless it is None, every doubtful name is asked about."""
    reassigned: Mapping[str, str] | None = None
    """The answers on files that put someone in two places at once, by their subject."""
    same_person: Collection[str] | Literal[True] = ()
    """The subjects, or True for all, that are that person's all the same."""


@dataclass(frozen=True)
class AssignedFile:
    """A source whose `participant` and `id_level` follow from the whole import and the answers."""

    source: Source
    by: Literal["path", "higher folder", "answer", "user"] = "path"
    """An `answer` names the participant where no column does, and the `user` overrides a column too."""
    doubt: Literal["", "warn", "ask"] = ""
    """What to do about a file's name that may not be an ID."""
    alone: bool = False
    """Whether it is asked about by itself, and not with its folder."""
    same_person: bool = False

    @property
    def by_name(self) -> bool:
        return self.by == "path" and self.source.id_level == len(self.source.levels) - 1

    @property
    def subject(self) -> str:
        """What one answer on two places at once serves: the folder or zip that gave the ID, or the file."""
        return self.source.path_to(None if self.alone else self.source.id_level)

    @property
    def name_subject(self) -> str:
        """What one answer on a doubtful name serves: the file's folder, all loose files of a series, or the file."""
        source = self.source
        if not source.given_directly:
            return source.path_to(len(source.levels) - 2)
        in_series = start_of(source.levels[-1]) is not None or source.file_name == "labels.txt"
        return LOOSE_FILES if in_series else source.path_to()


def parse_id_from(text: str) -> str:
    """Return the answer for "name", "start", "folder" or a level's number."""
    if (answer := f"/{text.strip().lower()}") in (NAME, START, FOLDER) or re.fullmatch(r"/[1-9]\d?", answer):
        return answer
    raise Refusal(f"An ID can come from name, start, folder or the number of a level, not from '{text}'.")


def is_id(answer: str) -> bool:
    return answer not in (NAME, START, FOLDER, COLUMN, EACH_FILE) and not re.fullmatch(r"/\d+", answer)


def assign_files(
    sources: Sequence[Source], assignment: Assignment, enrolled: Iterable[str], is_data: IsData = may_hold_fixes
) -> list[AssignedFile]:
    """Return whose each source is, in their order. `enrolled` are the IDs that the study has."""
    known = {id.casefold() for id in enrolled}
    files = [AssignedFile(source) for source in sources]
    if assignment.id_from:
        files = [_apply_answer(file, assignment.id_from) for file in files]
    elif not assignment.participant or assignment.reassigned:
        files = _use_higher_folders(files, known, is_data)
        files = _mark_doubtful_names(files, known, assignment.whose is not None, is_data)
    return [_apply_answers(file, assignment) for file in files]


def path_choices(file: AssignedFile) -> dict[str, str]:
    """Return each answer that takes another ID from the file's path, with the ID that it gives."""
    levels = range(1, len(file.source.levels) - file.source.given_level)
    choices: dict[str, str] = {}
    for answer in (*(f"/{level}" for level in levels), NAME, START):
        if (id := _apply_answer(file, answer).source.participant) not in (file.source.participant, *choices.values()):
            choices[answer] = id
    return choices


def _at_level(file: AssignedFile, level: int, id: str = "") -> AssignedFile:
    source = replace(file.source, participant=id or file.source.levels[level], id_level=level)
    return replace(file, source=source, by="answer", doubt="")


def _apply_answer(file: AssignedFile, answer: str) -> AssignedFile:
    source, last = file.source, len(file.source.levels) - 1
    if is_id(answer):
        return replace(_at_level(file, source.id_level, answer), by="user")
    if answer == EACH_FILE:
        return replace(file, alone=True)
    if answer in (FOLDER, COLUMN):
        return replace(_at_level(file, source.id_level), by="path")
    if answer == NAME:
        return replace(_at_level(file, last), by="path")
    if answer == START:
        start = start_of(source.levels[-1])
        return _at_level(file, last, re.split(r"[\W_]", source.levels[-1])[0] if start is None else start)
    return _at_level(file, min(source.given_level + int(answer[1:]) - 1, last))


def _apply_answers(file: AssignedFile, assignment: Assignment) -> AssignedFile:
    if assignment.participant:
        file = _apply_answer(file, assignment.participant)
    elif file.doubt and (answer := (assignment.whose or {}).get(file.name_subject)):
        file = _apply_answer(file, answer)
        file = replace(file, by="answer") if file.by == "user" else file
    reassigned, subjects = assignment.reassigned or {}, []
    # An answer on a folder can lead to a question on a folder or file inside it.
    while subject := next((s for s in (file.subject, file.source.path_to()) if s not in subjects), None):
        subjects.append(subject)
        if subject in reassigned:
            file = _apply_answer(file, reassigned[subject])
    confirmed = assignment.same_person
    return replace(file, same_person=confirmed is True or any(subject in confirmed for subject in subjects))


def _way_to_id(source: Source) -> dict[int, str]:
    """Return the names that lead to a source's ID, by level. Dates and waves are left out: they are nobody."""
    names = {level: without_period(name) for level, name in enumerate(source.levels[: source.id_level])}
    return {level: name for level, name in names.items() if name} | {source.id_level: source.participant}


def _use_higher_folders(files: Sequence[AssignedFile], known: Collection[str], is_data: IsData) -> list[AssignedFile]:
    """Where one ID would cover traces under different higher folders, take the highest level that differs."""
    ways: dict[str, dict[tuple[str, ...], list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in (file.source for file in files if not file.source.has_assigned_id):
        ways[source.participant.casefold()][tuple(map(str.casefold, _way_to_id(source).values()))].append(source)
    personal: set[tuple[str, ...]] = set()
    shared: set[str] = set()
    for id, groups in ways.items():
        with_traces = [way for way, group in groups.items() if len(groups) > 1 and any(map(is_data, group))]
        depths = (depth for depth, names in enumerate(zip(*with_traces, strict=False), 1) if len(set(names)) > 1)
        if depth := next(depths, 0):
            shared.add(id)
            personal.update(way[:depth] for way in with_traces)
    return [_use_personal_folder(file, shared, personal, known) for file in files]


def _use_personal_folder(
    file: AssignedFile, shared: Collection[str], personal: Collection[tuple[str, ...]], known: Collection[str]
) -> AssignedFile:
    """Give a file to the person whose folder it lies in, if its own ID is `shared` or is a word, such as "tablet"."""
    source, id = file.source, file.source.participant.casefold()
    is_word = id not in known and not re.search(r"\d", without_period(id))
    way: tuple[str, ...] = ()
    for level, name in _way_to_id(source).items() if (id in shared or is_word) and not source.has_assigned_id else ():
        way += (name.casefold(),)
        is_enrolled = id not in shared and level >= source.given_level and way[-1] in known
        if way[-1] != id and (way in personal or is_enrolled):
            return replace(_at_level(file, level, name), by="higher folder")
    return file


def _mark_doubtful_names(
    files: Sequence[AssignedFile], known: Collection[str], asks: bool, is_data: IsData
) -> list[AssignedFile]:
    """Mark the files whose name would become an ID, but is generic or is one of a series, as R1_day1 is."""
    series: dict[str, dict[str, Source]] = defaultdict(dict)
    for source in (file.source for file in files if file.by_name):
        if (start := start_of(source.participant)) is not None:
            series[start.casefold()][source.participant.casefold()] = source
    starts = {start for start, named in series.items() if len(named) > 1 and _has_two(named.values(), is_data)}
    starts |= {*known, *filter(None, map(start_of, known)), *(file.source.participant.casefold() for file in files)}

    def mark(file: AssignedFile) -> AssignedFile:
        name = file.source.participant.casefold()
        if name not in known and start_of(name) in starts:
            return replace(file, doubt="ask")
        return replace(file, doubt="ask" if asks else "warn") if is_generic_name(name) else file

    return [mark(file) if file.by_name else file for file in files]


def _has_two(sources: Iterable[Source], is_data: IsData) -> bool:
    return len(list(islice(filter(is_data, sources), 2))) == 2
