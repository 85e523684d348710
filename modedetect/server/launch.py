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
from modedetect.server.gate import LINKS_HEADER
from modedetect.server.visitors import STUDY_VARIABLE, make_one_time_link
from modedetect.study.access import Study
from modedetect.study.people.links import OWNER_LINK_DAYS, LastServed, make_link
from modedetect.study.settings import change_settings

USUAL_PORT = 8501


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        return False
    return True


def _choose_port(host: str, wanted: int | None) -> int:
    for port in range(USUAL_PORT, USUAL_PORT + 100) if wanted is None else [wanted]:
        if _is_free(host, port):
            return port
    raise Refusal(f"Cannot listen on {host}, port {wanted or USUAL_PORT}.", hint="Choose another --port or --host.")


def _flatten_options(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from (
            _flatten_options(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )


def _announce(host: str, port: int, site: str, link: str, browser: bool) -> None:
    """Wait until the server listens, then print the owner's link and open it in a browser."""
    while True:
        try:
            socket.create_connection((host, port)).close()
            break
        except OSError:
            time.sleep(0.05)
    print(
        f"Open {site}{link}\nThis link makes its holder the study's owner: do not share it. Ctrl+C stops.", flush=True
    )
    if browser:
        # The machine's other users can read the command that starts a browser.
        webbrowser.open(site + make_one_time_link(link))


def serve(study: Study, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Serve a study until interrupted."""
    port = _choose_port(host, port)
    here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    site = f"http://{f'[{here}]' if ':' in here else here}:{port}"
    change_settings(study, LastServed, address=site)
    os.environ[STUDY_VARIABLE] = str(study.folder.path)
    options = dict(_flatten_options(tomllib.loads((ASSETS / "streamlit.toml").read_text(encoding="utf-8"))))
    options |= {"server.address": host, "server.port": port, "server.trustedUserHeaders": {LINKS_HEADER: "links"}}
    link = make_link(study, "owner", days=OWNER_LINK_DAYS)
    threading.Thread(target=_announce, args=(here, port, site, link, browser), daemon=True).start()
    runpy.run_path(str(SITE / "app.py"))["app"].run(config=options)
