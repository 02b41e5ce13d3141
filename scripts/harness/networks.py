"""The networks that tests and benchmarks run on. Each is a folder with an event.json."""

import csv
import json
import os
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from harness.process import run
from harness.workspace import ROOT

# The files in events/ are written for this one.
SPARE_AIRCRAFT = ROOT / "tests" / "scenarios" / "spare-aircraft"
BTS_FILE = "data/bts/2015-01-01_02.csv.gz"


class MissingDataError(Exception):
    """Outside data, which is never committed, is not on this machine."""


def load(cli: Path, table: str, network: Path, *options: str) -> None:
    run([cli, "load", "--table", table, "--network", network, *options])


def sample(cli: Path, folder: Path, *options: str) -> Path:
    run([cli, "sample", "--out", folder, *options])
    return folder


def close(network: Path, airport: str, start: str, now: str | None = None) -> None:
    """Replace the network's event with one that closes an airport for three hours."""
    until = (datetime.fromisoformat(start) + timedelta(hours=3)).isoformat()
    period = {"from": start, "until": until}
    closure = {"kind": "airport", "airport": airport, **period, "cause": "weather"}
    event = {"id": f"{airport} closed", "at": now or start, "disruptions": [closure]}
    (network / "event.json").write_text(json.dumps(event))


def bts_file() -> Path:
    data = os.environ.get("SKYMARSHAL_DATA")
    if not data or not (source := Path(data) / BTS_FILE).is_file():
        raise MissingDataError(f"set SKYMARSHAL_DATA to a folder that holds {BTS_FILE}")
    return source


def southwest(cli: Path, folder: Path) -> Path:
    """Southwest's 2 January 2015, with its busiest aircraft grounded for 12 hours."""
    day = ["--from", "2015-01-02", "--to", "2015-01-02"]
    run([cli, "import", bts_file(), "--carrier", "WN", *day, "--out", folder])

    with (folder / "flights.csv").open(encoding="utf-8", newline="") as file:
        legs = [leg for leg in csv.DictReader(file) if leg["tail"]]
    [(tail, _)] = Counter(leg["tail"] for leg in legs).most_common(1)
    first = min(datetime.fromisoformat(leg["departure"]) for leg in legs if leg["tail"] == tail)
    start = first - timedelta(hours=1)
    grounding = {
        "kind": "aircraft_out",
        "tail": tail,
        "from": start.isoformat(),
        "until": (first + timedelta(hours=11)).isoformat(),
        "cause": "technical",
    }
    event = {"id": "southwest", "at": start.isoformat(), "disruptions": [grounding]}
    (folder / "event.json").write_text(json.dumps(event))
    return folder
