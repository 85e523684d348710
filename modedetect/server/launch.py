"""Starting the app for one study."""

import os
import runpy
import socket
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator
from typing import Any

from modedetect.errors import Refusal
from modedetect.locations import ASSETS, SITE
from modedetect.server.visitors import STUDY_VARIABLE
from modedetect.study.access import Study
from modedetect.study.links import OWNER_LINK_DAYS, make_link

USUAL_PORT = 8501


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        return False
    return True


def _port(host: str, wanted: int | None) -> int:
    for port in range(USUAL_PORT, USUAL_PORT + 100) if wanted is None else [wanted]:
        if _is_free(host, port):
            return port
    raise Refusal(f"Cannot listen on {host}, port {wanted or USUAL_PORT}. Choose another --port or --host.")


def _options(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from (_options(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)])


def _announce(host: str, port: int, link: str, browser: bool) -> None:
    """Print the owner's link once it works."""
    host = "127.0.0.1" if host == "0.0.0.0" else "::1" if host == "::" else host
    while True:
        try:
            socket.create_connection((host, port)).close()
            break
        except OSError:
            time.sleep(0.05)
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}{link}"
    print(
        f"Open {address}\nThis link makes its holder the study's owner: do not share it. Ctrl+C stops.",
        flush=True,
    )
    if browser:
        webbrowser.open(address)


def serve(study: Study, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Serve a study until interrupted."""
    port = _port(host, port)
    os.environ[STUDY_VARIABLE] = str(study.folder.path)
    options = dict(_options(tomllib.loads((ASSETS / "streamlit.toml").read_text(encoding="utf-8"))))
    link = make_link(study, "owner", days=OWNER_LINK_DAYS)
    threading.Thread(target=_announce, args=(host, port, link, browser), daemon=True).start()
    app = runpy.run_path(str(SITE / "app.py"))["app"]
    app.run(config={**options, "server.address": host, "server.port": port})
