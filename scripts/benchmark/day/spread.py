"""Outages with no estimate: planning for the spread of ends, against trusting one of them."""

import json
import random
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from benchmark.day.traffic import Event, Leg, legs, minutes, play, stamp
from benchmark.measure import captured
from benchmark.table import markdown
from harness import networks
from harness.service import serving

OUTAGES, SEED, AIRCRAFT = 20, 1, 25
# The rules' default for a technical fault: minutes, and chances.
ENDS = {120: 0.45, 300: 0.35, 840: 0.2}
TRUSTED = {"The first end, 2 h": 120, "The second, 5 h": 300}
NOTICE = 60
SEARCH = {"seed": 1, "iterations": 3000, "searches": 1}


def outage(leg: Leg, told_after: int, lasts: int | None) -> Event:
    start = leg.departure - minutes(NOTICE)
    out = {"kind": "aircraft_out", "tail": leg.tail, "from": stamp(start), "cause": "technical"}
    end = {"until": stamp(start + minutes(lasts))} if lasts else {}
    at = stamp(start + minutes(told_after))
    return {"id": at, "at": at, "disruptions": [out | end], "search": SEARCH}


def as_flown(leg: Any) -> dict[str, object]:
    times = {"departure": leg["expected_departure"], "arrival": leg["expected_arrival"]}
    cancelled = {"cancelled": leg["state"] in ("cancelled", "without_aircraft")}
    return (
        {name: leg[name] for name in ("leg", "origin", "destination", "tail")} | times | cancelled
    )


def cost(cli: Path, network: Path, leg: Leg, estimate: int | None, end: int) -> float:
    """The true end is told at the first one. The day as flown is then priced whole, by itself."""
    folder = network.parent
    events = [outage(leg, 0, estimate), *([outage(leg, min(ENDS), end)] * (estimate != end))]
    with serving(cli, "--network", network, "--in-memory") as service:
        planned = {it["leg"]: as_flown(it) for it in service.get("/v1/network")["legs"]}
        play(cli, service, folder, events, "--approve", "any")
        flown = map(as_flown, service.get("/v1/network")["legs"])
    changed = [
        it if it["leg"] in planned else it | {"kind": "ferry"}
        for it in flown
        if it != planned.get(it["leg"]) and (it["leg"] in planned or not it["cancelled"])
    ]
    event = outage(leg, 0, end) | {"what_if": {"plan": changed}, "search": {"iterations": 1}}
    (folder / "priced.json").write_text(json.dumps(event))
    _, done = captured(
        [cli, "recover", "--network", network, "--event", folder / "priced.json", "--json"]
    )
    if not done.stdout:
        raise RuntimeError(f"the day as flown could not be priced:\n{done.stderr}")
    result = json.loads(done.stdout)
    plan = result.get("own_plan") or result.get("baseline")
    return float(plan["cost"]["total"]) if plan else 0.0


def compare(cli: Path, network: Path, outages: list[Leg], spares: str) -> list[list[str]]:
    def mean_cost(leg: Leg, estimate: int | None) -> float:
        return sum(chance * cost(cli, network, leg, estimate, end) for end, chance in ENDS.items())

    ours = [mean_cost(leg, None) for leg in outages]
    lines = []
    for name, estimate in TRUSTED.items():
        theirs = [mean_cost(leg, estimate) for leg in outages]
        saved = [other - own for other, own in zip(theirs, ours, strict=True)]
        mean, error = fmean(saved), stdev(saved) / OUTAGES**0.5
        saving = f"{mean:,.0f} ± {error:,.0f}, or {mean / fmean(theirs):.0%}"
        wins = f"{sum(it > 1 for it in saved)}, {sum(it < -1 for it in saved)}"
        lines.append([spares, name, f"{fmean(theirs):,.0f}", f"{fmean(ours):,.0f}", saving, wins])
    return lines


def report(cli: Path, folder: Path) -> str:
    network = networks.sample(cli, folder / "fleet", "--aircraft", str(AIRCRAFT))
    # The timeline does not tell working crew from positioning, so it cannot price a day with crew.
    for name in ("crew.csv", "duties.csv"):
        (network / name).unlink()
    day = legs(network)
    outbound = [leg for leg in day if leg.origin in ("FRA", "MUC") and leg.departure.hour < 16]
    outages = random.Random(SEED).sample(outbound, OUTAGES)
    lines = compare(cli, network, outages, "Two")
    header, *fleet = (network / "aircraft.csv").read_text().splitlines()
    flying = [row for row in fleet if row.split(",")[0] in {leg.tail for leg in day}]
    (network / "aircraft.csv").write_text("\n".join([header, *flying]))
    lines += compare(cli, network, outages, "None")
    heading = ["Spares", "Trusting", "Its mean cost", "For the spread"]
    heading += ["Saving and standard error", "Won, lost"]
    return f"{OUTAGES} outages at {AIRCRAFT} aircraft, in EUR\n\n{markdown(heading, lines)}"
