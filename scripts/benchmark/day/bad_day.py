"""A generated bad day at 250 aircraft: flown, decided, killed along the way, and audited."""

import json
import random
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmark.day.traffic import Event, Leg, in_order, legs, minutes, play, stamp, table
from harness import networks
from harness.process import LOOPBACK
from harness.service import DAY, Service, serving
from harness.workspace import cargo

AIRCRAFT, SEED, KILLS = 250, 1, 100
MIX = {"atc": 12, "technical": 10, "aircraft_out": 8, "crew_out": 8, "airport": 2}
# Each estimate slips with this chance, at most twice, and a quarter of an hour before it is due.
SLIPS, WARNING = 0.5, 15


def trouble(kind: str, leg: Leg, member: str, draw: random.Random) -> list[Event]:
    """A report, and the later estimates for it."""
    at, late = leg.departure - minutes(draw.randrange(45, 120)), draw.randrange(40, 180, 5)
    events: list[Event] = []
    while not events or (len(events) < 3 and draw.random() < SLIPS):
        period = {"from": stamp(leg.departure), "until": stamp(leg.departure + minutes(late))}
        disruption = {
            "aircraft_out": {"kind": kind, "tail": leg.tail, **period, "cause": "technical"},
            "crew_out": {"kind": kind, "crew_id": member, **period, "cause": "crew"},
            "airport": {"kind": kind, "airport": leg.destination, **period, "cause": "weather"},
        }.get(kind, leg.delayed(late, kind))
        events.append({"at": stamp(at), "disruptions": [disruption]})
        at, late = leg.departure + minutes(late - WARNING), late + draw.randrange(30, 90, 5)
    return events


def generate(network: Path) -> list[Event]:
    draw, flown = random.Random(SEED), legs(network)
    crew = {
        name.split("/")[0]: duty["crew_id"]
        for duty in table(network, "duties.csv")
        for name in duty["legs"].split()
        if DAY in name
    }
    outbound = [
        leg for leg in flown if leg.origin in ("FRA", "MUC") and 6 < leg.departure.hour < 17
    ]
    kinds = list(Counter(MIX).elements())
    chosen = zip(kinds, draw.sample(outbound, len(kinds)), strict=True)
    events = [it for kind, leg in chosen for it in trouble(kind, leg, crew[leg.flight], draw)]
    # The first and last messages, so that the whole day is flown.
    first = min(flown, key=lambda leg: leg.departure)
    dusk = datetime.fromisoformat(f"{DAY}T23:55Z")
    weather = {"at": stamp(dusk), "report": f"METAR EDDF {dusk:%d%H%M}Z 24008KT CAVOK 04/01 Q1018"}
    return in_order([first.leaves(), *events, weather])


def play_with_kills(cli: Path, folder: Path, network: Path, events: list[Event]) -> tuple[Any, int]:
    with socket.create_server((LOOPBACK, 0)) as free:
        port = str(free.getsockname()[1])
    draw, kills, playing = random.Random(SEED), 0, None
    options = ["--fly", "--approve", "any", "--patience", "120"]
    with ThreadPoolExecutor(1) as pool:
        while playing is None or not playing.done():
            with serving(cli, "--network", network, "--data", folder / "store", port=port) as it:
                playing = playing or pool.submit(play, cli, it, folder, events, *options)
                if kills == KILLS:
                    return playing.result(), kills
                # By the day's clock, so that the kills are spread over it and every search can end.
                due = datetime.fromisoformat(f"{DAY}T05:00Z") + minutes(10 * kills)
                while not playing.done() and clock(it) < due:
                    time.sleep(0.2)
                time.sleep(draw.random())
                it.process.kill()
                kills += 1
    return playing.result(), kills


def clock(service: Service) -> datetime:
    now = service.get("/v1/network?until=2000-01-01T00:00Z")["now"]
    return datetime.fromisoformat(now)


def report(cli: Path, folder: Path) -> str:
    network = networks.sample(cli, folder / "fleet", "--aircraft", str(AIRCRAFT))
    events = generate(network)
    account, kills = play_with_kills(cli, folder, network, events)
    applied = [it for it in account["approvals"] if it["refusal"] is None]
    with serving(cli, "--data", folder / "store") as service:
        flown = service.get("/v1/network")["legs"]
        sent = Counter(plan["case_id"] for plan in service.listed("/v1/outbox", "plans"))
        results = [
            service.get(f"/v1/cases/{it['case_id']}?revision={it['revision']}") for it in applied
        ]
        cases = Counter(it["status"] for it in service.listed("/v1/cases?limit=1000", "cases"))
    decided = Counter(it["case_id"] for it in applied)
    heard = sum(
        (leg["state"] == "departed") + 2 * (leg["state"] == "arrived")
        for leg in flown
        if not leg.get("assumed")
    )
    reports = [event for event in events if "disruptions" in event]
    steps = [
        *reports,
        *({"at": it["at"], "result": result} for it, result in zip(applied, results, strict=True)),
    ]
    day = {"steps": sorted(steps, key=lambda step: step["at"]), "flown": flown}
    (network / "day.json").write_text(json.dumps(day))
    cargo("test", "--bench", "audit", "--", str(network))
    # The first departure is in the file and in the feed. The last event is the weather.
    movements = account["recorded"] - len(events)
    return (
        f"A bad day at {AIRCRAFT} aircraft: {sum(MIX.values())} disruptions in "
        f"{len(reports)} reports, played in {account['seconds']:.0f} s with {kills} kills.\n"
        f"Cases: {dict(cases)}.\n"
        f"First approvals that succeeded: {account['first_approvals']:.1%} (target 95%).\n"
        f"Refused events: {len(account['refused'])}. Movements acknowledged: {movements:,}, and on "
        f"the legs: {heard:,}. Plans approved: {decided.total()}, missing from the outbox: "
        f"{(decided - sent).total()}, doubled: {(sent - decided).total()}."
    )
