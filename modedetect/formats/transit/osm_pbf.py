"""Read OpenStreetMap's PBF in three passes, so that memory holds only what lies in the selection.

The first finds the nodes that lie in it, the second the ways that use these, and the third the ways' positions.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import osmium

from modedetect.arrays import Bools, Ints
from modedetect.formats.contents import ReadReport, StopFile
from modedetect.formats.sources.finding import Source
from modedetect.formats.transit.map_grid import Selection
from modedetect.formats.transit.osm import build_stop_file
from modedetect.formats.transit.osm_elements import Elements, find_rows
from modedetect.formats.transit.osm_tags import NODE_TAGS, RELATION_TAGS, WAY_KEYS, WAY_TAGS
from modedetect.formats.transit.pbf_blocks import DAMAGE, Block, read_blocks

_TYPES = {"n": "node", "w": "way", "r": "relation"}
_EVERY_NTH_NODE = 8


class _SelectedNodes:
    """The IDs of the nodes in the selection, as ranges: nodes that were drawn together lie together."""

    def __init__(self) -> None:
        self._lows, self._highs, self._is_all = array("q"), array("q"), True

    def add(self, ids: Ints, selected: Bools) -> None:
        order = np.argsort(ids)
        edges = np.flatnonzero(np.diff(selected[order], prepend=False, append=False))
        self._lows.frombytes(ids[order[edges[::2]]].tobytes())
        self._highs.frombytes(ids[order[edges[1::2] - 1]].tobytes())
        self._is_all &= bool(selected.all())

    def sort(self) -> None:
        lows, highs = np.asarray(self._lows), np.asarray(self._highs)
        order = np.argsort(lows, kind="stable")
        lows[:], highs[:] = lows[order], np.maximum.accumulate(highs[order])

    def _holds(self, node: int) -> bool:
        after = bisect_right(self._lows, node)
        return after > 0 and node <= self._highs[after - 1]

    def touched_by(self, way: Any) -> bool:
        """Return whether a way passes through the selection, from a sample of its nodes."""
        nodes = way.nodes
        sample = [*range(0, len(nodes) - 1, _EVERY_NTH_NODE), len(nodes) - 1]
        return self._is_all or any(self._holds(nodes[number].ref) for number in sample if number >= 0)


def _any_tag(tags: dict[str, tuple[str, ...]]) -> Any:
    return osmium.filter.TagFilter(*((key, value) for key, values in tags.items() for value in values))


class _Reading:
    def __init__(self, source: Source, report: ReadReport, selection: Selection) -> None:
        self.source, self.report, self.selection = source, report, selection
        self.found, self.selected = Elements(), _SelectedNodes()
        self.types: dict[int, set[str]] = {}
        """What each sound block holds, by its `end`."""

    @contextmanager
    def _blocks(self, done: float, text: str) -> Iterator[Iterator[Block]]:
        """Yield the blocks for one pass, which ends at the first damaged one."""

        def with_progress(blocks: Iterator[Block]) -> Iterator[Block]:
            for block in blocks:
                self.selection.progress(done + 0.3 * min(block.end / self.source.size, 1), text)
                yield block

        try:
            with self.source.open() as stream:
                yield with_progress(read_blocks(stream))
        except DAMAGE:
            self.report.cut_short()

    def read_nodes_and_relations(self) -> None:
        node_filter, relation_filter = _any_tag(NODE_TAGS), _any_tag(RELATION_TAGS)
        with self._blocks(0, "Finding stops and lines") as blocks:
            for block in blocks:
                if "node" in block.types:
                    ids, places = block.nodes()
                    self.selected.add(ids, selected := self.selection.holds(*places.T))
                    for node in block.elements("node", node_filter) if selected.any() else ():
                        place = {"lat": node.lat, "lon": node.lon} if node.location.valid() else {}
                        self.found.add({"type": "node", "id": node.id, "tags": dict(node.tags), **place})
                for one in block.elements("relation", relation_filter) if "relation" in block.types else ():
                    members = [{"type": _TYPES[m.type], "ref": m.ref, "role": m.role} for m in one.members]
                    self.found.add({"type": "relation", "id": one.id, "tags": dict(one.tags), "members": members})
                self.types[block.end] = block.types
        self.selected.sort()

    def read_ways(self) -> None:
        filters = [osmium.filter.KeyFilter(*WAY_KEYS), _any_tag(WAY_TAGS)]
        if banks := [way for lake in self.found.lakes.values() for way in lake.outer + lake.inner if way > 0]:
            filters.append(osmium.filter.IdFilter(banks))
        with self._blocks(0.3, "Finding streets") as blocks:
            for block in (block for block in blocks if "way" in self.types.get(block.end, ())):
                for way in (way for one in filters for way in block.elements("way", one)):
                    if self.selected.touched_by(way):
                        nodes = [node.ref for node in way.nodes]
                        self.found.add({"type": "way", "id": way.id, "tags": dict(way.tags), "nodes": nodes})

    def read_positions(self) -> None:
        found = self.found
        wanted = np.concatenate([found.way_nodes, *(route.nodes for route in found.routes.values())])
        wanted.sort()
        wanted = wanted[np.r_[True, wanted[1:] != wanted[:-1]][: len(wanted)]]
        found.node_ids, found.node_places = array("q"), array("d")
        with self._blocks(0.6, "Placing streets") as blocks:
            for block in (block for block in blocks if "node" in self.types.get(block.end, ())):
                ids, places = block.nodes()
                used = find_rows(wanted, ids) >= 0
                found.node_ids.frombytes(ids[used].tobytes())
                found.node_places.frombytes(places[used].tobytes())


def read_pbf(source: Source, report: ReadReport, selection: Selection) -> StopFile:
    reading = _Reading(source, report, selection)
    reading.read_nodes_and_relations()
    reading.read_ways()
    reading.read_positions()
    return build_stop_file("OpenStreetMap PBF", reading.found, report, selection)
