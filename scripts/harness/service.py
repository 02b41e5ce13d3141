"""`skymarshal serve`, and a small airline to keep it busy."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.process import PATIENCE_SECONDS, wait_for

TOKEN = "a-token-for-tests"
DAY = "2026-12-14"
NOW = f"{DAY}T06:00:00Z"


@dataclass(frozen=True)
class Service:
    address: str
    process: subprocess.Popen[str]

    def call(
        self, method: str, path: str, body: object = None, token: str | None = TOKEN
    ) -> tuple[int, Any]:
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection = HTTPConnection(self.address, timeout=PATIENCE_SECONDS)
        try:
            headers = {} if token is None else {"Authorization": f"Bearer {token}"}
            connection.request(method, path, content, headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")
        finally:
            connection.close()

    def get(self, path: str) -> Any:
        status, answer = self.call("GET", path)
        if status != 200:
            raise RuntimeError(f"{path} answered {status}: {answer}")
        return answer

    def listed(self, path: str, field: str) -> list[Any]:
        """Every page of a list."""
        entries: list[Any] = []
        cursor: str | None = ""
        while cursor is not None:
            _, page = self.call("GET", f"{path}{'&' if '?' in path else '?'}cursor={cursor}")
            entries += page[field]
            cursor = page["next"]
        return entries

    def running(self) -> int:
        cases = self.listed("/v1/cases?state=open&limit=1000", "cases")
        return sum(case["status"] == "running" for case in cases)

    def settle(self) -> None:
        """Wait until no case runs, for as long as some keep ending."""
        while before := self.running():
            wait_for("a case to end", lambda: self.running() < before)


@contextmanager
def serving(
    cli: Path, *options: str | Path, env: dict[str, str] | None = None, port: str = "0"
) -> Iterator[Service]:
    """Its data folder is a temporary one, unless `env` names another."""
    with (
        TemporaryDirectory() as data,
        subprocess.Popen(
            [cli, "serve", "--port", port, *options],
            env=os.environ | {"SKYMARSHAL_TOKEN": TOKEN, "XDG_DATA_HOME": data} | (env or {}),
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        try:
            line = process.stdout.readline() if process.stdout else ""
            if "http://" not in line:
                raise RuntimeError(f"serve exited with {process.wait()}")
            yield Service(line.split("http://")[1].strip(), process)
        finally:
            process.terminate()


def shuttles(folder: Path, aircraft: int) -> Path:
    """Aircraft that each fly from Frankfurt to Vienna and back, as ZZ1 and ZZ2, and so on."""
    flights = ["flight,origin,destination,departure,arrival,tail"]
    fleet = ["tail,type,seats,min_turn_minutes,airport"]
    for line in range(aircraft):
        flights.append(f"ZZ{2 * line + 1},FRA,VIE,{DAY}T08:00Z,{DAY}T09:30Z,T{line}")
        flights.append(f"ZZ{2 * line + 2},VIE,FRA,{DAY}T10:00Z,{DAY}T11:30Z,T{line}")
        fleet.append(f"T{line},A320,180,30,FRA")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "flights.csv").write_text("\n".join(flights))
    (folder / "aircraft.csv").write_text("\n".join(fleet))
    settings = 'code = "ZZ"\ncountry = "DE"\ncurrency = "EUR"\ncrew_rules = "none"'
    (folder / "airline.toml").write_text(settings)
    return folder


def delay(name: str, line: int, minutes: int) -> dict[str, object]:
    """An event that holds one of the shuttles on its way out."""
    held = {"kind": "delay", "leg": f"ZZ{2 * line + 1}/{DAY}", "minutes": minutes, "cause": "atc"}
    return {"id": name, "disruptions": [held]}
