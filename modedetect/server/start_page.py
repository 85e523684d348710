"""The HTML from which every page starts: Streamlit's own, with a script for old browsers before Streamlit's."""

from collections.abc import Iterable
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from modedetect.locations import language_codes


def _start_page(request: Request) -> HTMLResponse:
    html = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    script = f'<script src="/assets/old-browsers.js" data-languages="{" ".join(language_codes())}"></script>'
    return HTMLResponse(html.replace("<script", f"{script}<script", 1))


def page_routes(pages: Iterable[str]) -> list[Route]:
    """Return a route for the root, and one for each page's path."""
    return [Route(f"/{page}", _start_page) for page in ("", *pages)]
