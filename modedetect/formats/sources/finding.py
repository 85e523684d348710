"""Find the files of an import in folders and archives, and group those that are read together."""

import os
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from modedetect.errors import Refusal
from modedetect.formats.sources import archives, file_names, limits
from modedetect.formats.sources.archives import ByteLocation

_GTFS_FILES = {"routes.txt", "trips.txt", "stop_times.txt", "agency.txt"}
_SIDECARS = (".shx", ".dbf", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qpj", ".shp.xml")


@dataclass(frozen=True)
class Source:
    """One file to read. It holds no open handle, so it can be sent to another process."""

    name: str
    """The path, starting at the file or folder that was given and leading through any archives."""
    participant: str
    place: ByteLocation
    parts: tuple["Source", ...] = ()
    """The rest of its GTFS feed or shapefile, its phyphox start time, or the Records.json that it summarises."""
    given_directly: bool = False
    """Whether the user named this file itself, and not a folder or archive that holds it."""
    levels: tuple[str, ...] = ()
    """The names of all folders and archives above it, and then its own, without extensions."""
    given_level: int = 0
    """Which of `levels` the user gave."""
    id_level: int = 0
    """Which of `levels` gives `participant`."""
    namesake: int = 1
    """2 if it is, or lies in, the second path of that name that was given, and so on."""
    encoding: str | None = None
    """The encoding of its text, if the user has given one."""

    @property
    def in_geolife_tree(self) -> bool:
        return file_names.geolife_level(self.levels) is not None

    @property
    def has_assigned_id(self) -> bool:
        """Whether its path holds an ID that GeoLife or Beiwe gave out, which is one person in any higher folder."""
        level = file_names.beiwe_level(self.levels)
        return self.in_geolife_tree or (level is not None and bool(re.fullmatch("[a-z0-9]{8}", self.levels[level])))

    def path_to(self, level: int | None = None) -> str:
        """Return `name` as far as one of its levels, marked so that it differs from that of its namesakes."""
        path = "/".join(self.name.split("/")[: None if level is None else max(level - self.given_level, 0) + 1])
        return path if self.namesake == 1 else f"{path} ({self.namesake})"

    @property
    def size(self) -> int:
        """The size in bytes. For a gzip file, its packed size."""
        return self.place.size

    @property
    def file_name(self) -> str:
        """The name without folders, in lower case and without `.gz`."""
        return self.name.rpartition("/")[2].lower().removesuffix(".gz")

    def open(self) -> BinaryIO:
        return self.place.open()

    def part(self, ending: str) -> "Source | None":
        """Return the accompanying file that has this name or extension, if there is one."""
        matches = str.endswith if ending.startswith(".") else str.__eq__
        return next((part for part in self.parts if matches(part.file_name, ending)), None)


@dataclass
class _Search:
    """The state of the search below one path that was given."""

    above: tuple[str, ...]
    namesake: int
    sources: list[Source] = field(default_factory=list)
    refusals: list[tuple[str, str]] = field(default_factory=list)
    is_archive: bool = False
    members: int = 0
    size: int = 0
    size_on_disk: int = 0

    def count(self, location: ByteLocation | Refusal) -> None:
        self.members += 1
        if isinstance(location, ByteLocation):
            self.size += location.size
            self.size_on_disk += location.size * (location.packing == "file")
        limits.check_import(self.members, self.size, self.size_on_disk)


def find_sources(
    paths: Iterable[str | os.PathLike[str]], uploaded: bool = False
) -> tuple[list[Source], list[tuple[str, str]]]:
    """Return the files in and below these paths in a stable order, and the name and cause of each one refused.

    The folders above `uploaded` paths are not the user's, and say nothing about the files.
    """
    names: Counter[str] = Counter()
    sources: list[Source] = []
    refusals: list[tuple[str, str]] = []
    for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths):  # noqa: PTH100 (keeps a link's name)
        name = file_names.printable_name(path.name) or "/"
        names[name] += 1
        above = () if uploaded else map(file_names.printable_name, path.parts[1:-1])
        search = _Search((*above, name), names[name])
        try:
            _search_path(path, name, search)
        except (Refusal, OSError) as error:
            refusals.append((name, _cause(error)))
        else:
            sources += sorted(search.sources, key=lambda source: source.name)
            refusals += search.refusals
    return _attach_parts(sources), refusals


def _cause(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"It cannot be opened: {error.strerror.lower()}."
    return "The archive is damaged or cut short. Copy or download it again."


def _search_path(path: Path, name: str, search: _Search) -> None:
    if path.is_dir():
        _add_members(_folder_members(path), name, (), 0, search)
    elif not path.exists():
        raise Refusal("There is no such file or folder.")
    elif not path.is_file():
        raise Refusal("It is not an ordinary file.")
    else:
        _add(archives.on_disk(path), name, (), 0, search)
        if path.suffix.lower() == ".shp" and search.sources:
            beside = (path.with_suffix(ending) for kind in _SIDECARS for ending in (kind, kind.upper()))
            found = {file.name.lower(): file for file in beside if file.is_file()}
            search.sources += [
                replace(search.sources[0], name=file.name, place=archives.on_disk(file)) for file in found.values()
            ]
    if not search.sources and not search.refusals:
        raise Refusal("It holds no files.")


def _folder_members(root: Path) -> Iterator[tuple[str, ByteLocation | Refusal]]:
    inside = root.resolve()
    unlisted: list[OSError] = []
    for folder, folders, files in os.walk(root, onerror=unlisted.append):
        folders[:] = sorted(name for name in folders if not file_names.is_system_file([name]))
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for path in (Path(folder, name) for name in sorted(files + links)):
            name = path.relative_to(root).as_posix()
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(inside):
                yield name, Refusal("It is a link to somewhere outside the folder. Give that path itself.")
            elif path.is_file():
                yield name, archives.on_disk(path)
    for error in unlisted:
        yield Path(error.filename).relative_to(root).as_posix(), Refusal(_cause(error))


def _add_members(
    members: Iterable[tuple[str, ByteLocation | Refusal]],
    name: str,
    below: tuple[str, ...],
    depth: int,
    search: _Search,
) -> None:
    for member, location in members:
        search.count(location)
        steps = file_names.printable_name(member).replace("\\", "/").split("/")
        parts = [part for part in steps if part not in ("", ".", "..")]
        if not parts or file_names.is_system_file(parts):
            continue
        full_name = "/".join([name, *parts])
        try:
            if isinstance(location, Refusal):
                raise location
            _add(location, full_name, (*below, *parts), depth, search)
        except limits.ImportTooLarge:
            raise
        except Refusal as refusal:
            search.refusals.append((full_name, str(refusal)))


def _add(location: ByteLocation, name: str, below: tuple[str, ...], depth: int, search: _Search) -> None:
    """Add a file, or the members of an archive, to the search.

    `below` holds the folders and name below the path that was given. It is empty for a file given directly.
    """
    plain = name.lower()
    if plain.endswith((".gz", ".tgz")):
        location, plain = archives.gunzipped(location), plain.removesuffix(".gz")
    if not plain.endswith((".zip", ".tar", ".tgz")):
        limits.check_unpacked(location.size, location.size)
        *folders, file = *search.above, *below
        levels, given = (*folders, file_names.without_extensions(file)), len(search.above) - 1
        level = file_names.id_level(levels, given, search.is_archive)
        search.sources.append(
            Source(name, levels[level], location, (), not below, levels, given, level, search.namesake)
        )
        return
    if depth >= limits.NESTING:
        raise limits.PastLimit(f"It is nested deeper than the limit of {limits.NESTING} archives. Unpack it.")
    members = archives.zip_members(location) if plain.endswith(".zip") else archives.tar_members(location)
    if below:
        below = (*below[:-1], file_names.without_extensions(below[-1]))
    else:
        search.is_archive, search.size_on_disk = True, location.size
        search.above = (*search.above[:-1], file_names.without_extensions(name))
    try:
        _add_members(members, name, below, depth + 1, search)
    except Refusal:
        raise
    except Exception as error:  # Damage surfaces as almost any error of zipfile, tarfile, zlib or struct.
        raise Refusal(_cause(error)) from error


def _attach_parts(sources: list[Source]) -> list[Source]:
    """Attach the other files of a GTFS feed, a shapefile or a phyphox export to its main file."""
    folders: dict[tuple[str, int], dict[str, Source]] = defaultdict(dict)
    for source in sources:
        folders[source.name.rpartition("/")[0], source.namesake][source.file_name] = source
    grouped, attached = [], set()
    for source in sources:
        folder = source.name.rpartition("/")[0]
        beside, meta = folders[folder, source.namesake], folders.get((f"{folder}/meta", source.namesake), {})
        parts: list[Source] = []
        if source.file_name == "stops.txt" and beside.keys() & _GTFS_FILES:
            feed = (".txt", "locations.geojson")
            parts = [file for name, file in beside.items() if name.endswith(feed) and name != "stops.txt"]
        elif source.file_name.endswith(".shp"):
            names = (source.file_name.removesuffix(".shp") + ending for ending in _SIDECARS)
            parts = [beside[name] for name in names if name in beside]
        elif source.file_name.endswith(".csv") and "time.csv" in meta:
            parts = [meta["time.csv"]]
        attached.update(parts)
        # Google's Records.json is read in its own right, so it is not counted as attached.
        takeout = folders.get((folder.rpartition("/Semantic Location History")[0], source.namesake), {})
        if "/Semantic Location History" in folder and "records.json" in takeout:
            parts = [takeout["records.json"]]
        grouped.append(replace(source, parts=tuple(parts)) if parts else source)
    return [source for source in grouped if source not in attached]


@contextmanager
def temporary_copy(files: dict[str, Source | None]) -> Iterator[Path]:
    """Copy files to a temporary folder, for libraries that need a path, and yield the path of the first."""
    with tempfile.TemporaryDirectory(prefix="modedetect-") as folder:
        for name, source in files.items():
            if source:
                with source.open() as stream, Path(folder, name).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
        yield Path(folder, next(iter(files)))
