"""A network's legs, their movement messages, and `skymarshal play`."""

import csv
import json
import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from harness.service import DAY, TOKEN, Service

Event = dict[str, Any]


@dataclass(frozen=True)
class Leg:
    flight: str
    origin: str
    destination: str
    departure: datetime
    arrival: datetime
    tail: str

    def movement(self, station: str, times: str, at: datetime) -> Event:
        heading = f"{self.flight}/{self.departure:%d}.{self.tail.replace('-', '')}.{station}"
        return {"at": stamp(at), "report": f"MVT\n{heading}\n{times}{at:%d%H%M}"}

    def leaves(self, late: int = 0) -> Event:
        return self.movement(self.origin, "AD", self.departure + minutes(late))

    def lands(self, late: int = 0) -> Event:
        return self.movement(self.destination, "AA/", self.arrival + minutes(late))

    def delayed(self, by: int, cause: str) -> dict[str, object]:
        leg = f"{self.flight}/{DAY}/{self.origin}"
        return {"kind": "delay", "leg": leg, "minutes": by, "cause": cause}


def minutes(many: int) -> timedelta:
    return timedelta(minutes=many)


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M}:00Z"


def table(network: Path, name: str) -> list[dict[str, str]]:
    with (network / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def legs(network: Path, day: str = DAY) -> list[Leg]:
    """Those whose departure starts with `day`."""
    time = datetime.fromisoformat
    return [
        Leg(
            row["flight"],
            row["origin"],
            row["destination"],
            time(row["departure"]),
            time(row["arrival"]),
            row["tail"],
        )
        for row in table(network, "flights.csv")
        if row["departure"].startswith(day)
    ]


def in_order(events: Iterable[Event]) -> list[Event]:
    ordered = sorted(events, key=lambda event: event["at"])
    return [event | {"id": f"event-{number}"} for number, event in enumerate(ordered)]


def on_time(flown: list[Leg]) -> list[Event]:
    return in_order(event for leg in flown for event in (leg.leaves(), leg.lands()))


def play(cli: Path, service: Service, folder: Path, events: list[Event], *options: str) -> Any:
    """The account of the day. An event that is refused is in it."""
    file = folder / "day.jsonl"
    file.write_text("\n".join(map(json.dumps, events)))
    done = subprocess.run(
        [cli, "play", file, "--json", "--url", f"http://{service.address}", *options],
        env=os.environ | {"SKYMARSHAL_TOKEN": TOKEN},
        capture_output=True,
        text=True,
    )
    if not done.stdout:
        raise RuntimeError(f"play exited with {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)
