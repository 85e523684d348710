"""Asking an Overpass server for one square, by the rules of the public one.

Those are: say which program asks, send one request at a time, and after a refusal wait at least 30 seconds.
"""

import gzip
import time
import zlib
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import ijson

from modedetect import __version__
from modedetect.errors import Refusal
from modedetect.formats.transit.map_grid import SQUARES
from modedetect.formats.transit.osm_tags import NODE_TAGS, RELATION_TAGS, WAY_KEYS, WAY_TAGS
from modedetect.progress import Progress

MOST_ANSWER_BYTES = 500_000_000
_QUERY_S = 180
_WAITS_S = (30, 60, 120, 240)
_LONGEST_WAIT_S = 900
_BUSY = (429, 504)
"""The asker has used up their share, or the server has no room for the query."""
_HEADERS = {
    "User-Agent": f"modedetect/{__version__} (travel modes in GPS traces, for research)",
    "Accept": "application/json",
    "Accept-Encoding": "gzip",
}


class QueryFailed(Refusal):
    """The server gave up on one query, as when it took too long. It may answer others."""


class _NoRedirects(HTTPRedirectHandler):
    """The owner agreed to tell one server, and no other."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def square_query(square: int) -> str:
    """Return the query for the stops, routes, streets and water of a square."""
    west, south, east, north = SQUARES.box(square)
    box = f"({south},{west},{north},{east})"

    def tagged(kind: str, tags: dict[str, tuple[str, ...]]) -> str:
        return "".join(f'{kind}["{key}"~"^({"|".join(values)})$"]{box};' for key, values in tags.items())

    ways = "".join(f'way["{key}"]{box};' for key in WAY_KEYS) + tagged("way", WAY_TAGS)
    return (
        f"[out:json][timeout:{_QUERY_S}];({tagged('node', NODE_TAGS)});out;"
        f"({tagged('rel', RELATION_TAGS)})->.relations;.relations out;"
        f"({ways}way(r.relations){box};);out tags geom;"
    )


def wait(seconds: int, progress: Progress, text: str) -> None:
    """Wait, in such a way that the work can be cancelled."""
    for left in range(seconds, 0, -1):
        progress(0, f"{text} ({left} s)")
        time.sleep(1)


def download_square(address: str, square: int, path: Path, progress: Progress) -> None:
    """Write the server's complete answer for a square to a file, or raise."""
    host = urlsplit(address).hostname
    request = Request(address, urlencode({"data": square_query(square)}).encode(), _HEADERS)
    for wait_s in (*_WAITS_S, None):
        try:
            _receive(request, path, progress)
            return _check_answer(path, f"{host}")
        except HTTPError as error:
            error.close()
            if error.code not in _BUSY:
                raise Refusal(
                    f"{host} refused the request ({error.code} {error.reason}). Check its address."
                ) from error
            asked = error.headers.get("Retry-After", "")
            asked_s = int(asked) if asked.isdecimal() else 0
            if wait_s is None or asked_s > _LONGEST_WAIT_S:
                raise Refusal(f"{host} is too busy ({error.code}). Try again later.") from error
            wait(max(wait_s, asked_s), progress, "The server is busy, so this waits")
    return None


def _receive(request: Request, path: Path, progress: Progress) -> None:
    with path.open("wb") as file:
        for chunk in _chunks(request):
            file.write(chunk)
            progress(0, f"Receiving ({file.tell() // 10**6} MB)")
            if file.tell() > MOST_ANSWER_BYTES:
                raise QueryFailed(f"Its answer is past the limit of {MOST_ANSWER_BYTES // 10**6} MB.")


def _chunks(request: Request) -> Iterator[bytes]:
    try:
        with build_opener(_NoRedirects).open(request, timeout=_QUERY_S + 60) as response:
            stream = gzip.GzipFile(fileobj=response) if response.headers["Content-Encoding"] == "gzip" else response
            while chunk := stream.read(2**20):
                yield chunk
    except HTTPError:
        raise
    except (OSError, HTTPException, EOFError, UnicodeError, zlib.error) as error:
        cause = getattr(error, "reason", error)
        raise Refusal(f"The connection to {urlsplit(request.full_url).hostname} failed ({cause}).") from error


def _check_answer(path: Path, host: str) -> None:
    """Refuse an answer that is cut short, or has a remark: the server sends its failures with the status 200."""
    with path.open("rb") as file:
        try:
            if b'"elements"' not in file.read(10_000):
                raise ijson.JSONError
            file.seek(0)
            remarks = list(ijson.items(file, "remark"))
        except ijson.JSONError as error:
            raise Refusal(f"The answer of {host} is cut short, or is not from Overpass.") from error
    if remarks:
        raise QueryFailed(f"{host} gave up: {str(remarks[0])[:200]}")
