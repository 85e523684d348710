"""Acting as a participant or a reviewer, in Python and over HTTP."""

import http.client
import json
import uuid
from collections import namedtuple

from modedetect.study.edits import act
from modedetect.study.people import links
from modedetect.timeline.actions import Action

Answer = namedtuple("Answer", "status headers body")


def study_as(study, role, name):
    """Return the study as the holder of a new link sees it."""
    token = links.make_link(study, role, name).partition("=")[2]
    return links.resume_session(study, links.start_session(study, token)[1])


def action(kind, start=None, end=None, **fields):
    """An action as a browser sends it. `mode` and `shown` are its span's."""
    span = {"start": start, "end": end, "mode": fields.pop("mode", ""), "shown": fields.pop("shown", "")}
    return {"id": uuid.uuid4().hex, "action": kind, "spans": [] if start is None else [span], **fields}


def apply_actions(study, participant, *actions):
    act(study, participant, [Action(**one) for one in actions])


class Client:
    """Plain HTTP to a test's own server, with the cookie that a link gives."""

    def __init__(self, server, link=None):
        self.port, self.cookie = server.port, ""
        if link:
            self.cookie = self.ask("GET", link.removeprefix(server.address)).headers["set-cookie"].partition(";")[0]

    def ask(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            content = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, content, {"Cookie": self.cookie, **dict(headers)})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path):
        answer = self.ask("GET", path)
        assert answer.status == 200, answer
        return json.loads(answer.body)

    def save(self, participant, *actions, query=""):
        return self.ask("POST", f"/api/edits{query}", {"participant": participant, "actions": actions}).status
