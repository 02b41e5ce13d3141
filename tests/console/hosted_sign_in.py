"""A loopback stand-in for Cognito's hosted sign-in, which checks PKCE as Cognito does."""

import base64
import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from harness.process import LOOPBACK

CLIENT_ID = "console-client"


class HostedSignIn(ThreadingHTTPServer):
    id_token = ""
    # What it sends back as `state`, if not what it was given.
    other_state = ""
    # Why it turns the user away, if it does.
    refusal = ""
    # The one that it gave last. Like a pool with rotation, it takes no earlier one.
    refresh_token = ""
    is_down = False

    def __init__(self) -> None:
        super().__init__((LOOPBACK, 0), Handler)
        self.origin = f"http://{LOOPBACK}:{self.server_port}"
        self.asked: dict[str, str] = {}
        self.granted: list[str] = []
        self.revoked: list[str] = []

    def grants(self, form: dict[str, str]) -> bool:
        if form["grant_type"] == "refresh_token":
            return form["refresh_token"] == self.refresh_token
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        expected = {
            "response_type": "code",
            "client_id": CLIENT_ID,
            "redirect_uri": form["redirect_uri"],
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return form["code"] == "code" and expected.items() <= self.asked.items()


class Handler(BaseHTTPRequestHandler):
    server: HostedSignIn

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/logout":
            back = query["logout_uri"]
        else:
            self.server.asked = query
            answer = {"code": "code", "state": self.server.other_state or query["state"]}
            if self.server.refusal:
                answer = {"error": self.server.refusal, "state": query["state"]}
            back = f"{query['redirect_uri']}?{urlencode(answer)}"
        self.send_response(302)
        self.send_header("Location", back)
        self.end_headers()

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, answer = 400, {"error": "invalid_grant"}
        if self.server.is_down:
            status, answer = 503, {}
        elif self.path == "/oauth2/revoke":
            self.server.revoked.append(form["token"])
            status, answer = 200, {}
        elif form["client_id"] == CLIENT_ID and self.server.grants(form):
            self.server.granted.append(form["grant_type"])
            self.server.refresh_token = f"refresh-{len(self.server.granted)}"
            tokens = {"id_token": self.server.id_token, "refresh_token": self.server.refresh_token}
            status, answer = 200, {"access_token": "not the bearer token", **tokens}
        self.send_response(status)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


@contextmanager
def hosted_sign_in() -> Iterator[HostedSignIn]:
    with HostedSignIn() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
