"""A stand-in for an Overpass server, on loopback."""

import gzip
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

from tests.openstreetmap import village


class _Handler(BaseHTTPRequestHandler):
    """Answers with the next of the server's `replies`, or else with a village in the box that was asked for."""

    def do_POST(self):
        [query] = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"]
        [box] = {tuple(map(float, text.split(","))) for text in re.findall(r"\(([-\d.,]+)\)", query)}
        self.server.asked.append((box, dict(self.headers)))
        status, headers, body = (self.server.replies and self.server.replies.pop(0)) or self.village(*box)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def village(self, south, west, north, east):
        stop, end, street, route = village(f"At {west}", south + 0.05, west + 0.15, round(1000 * west))
        del street["nodes"]
        street["geometry"] = [{"lat": one["lat"], "lon": one["lon"]} for one in (stop, end)]
        return (
            200,
            {"Content-Encoding": "gzip"},
            gzip.compress(json.dumps({"elements": [stop, route, street]}).encode()),
        )

    def log_message(self, *_):
        pass


@contextmanager
def overpass_server():
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.replies = [], []
        server.address = f"http://127.0.0.1:{server.server_port}/api/interpreter"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
