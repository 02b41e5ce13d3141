"""What a movement message costs: on a real day, through a day, and at ten times the size."""

import csv
import gzip
import sqlite3
from contextlib import closing
from math import ceil
from pathlib import Path
from statistics import median

from benchmark.day.traffic import Event, in_order, legs, minutes, on_time, play, stamp
from benchmark.measure import captured
from benchmark.table import markdown
from harness import networks
from harness.service import serving

STRETCH = 500
FLEETS = [250, 2500]
# US dollars in us-east-1, by AWS's price lists for on-demand DynamoDB, Lambda on x86 and SQS.
WRITE_UNIT, READ_UNIT, GB_STORED = 0.625e-6, 0.125e-6, 0.25
GB_SECOND, INVOCATION, QUEUE_REQUEST = 16.67e-6, 0.2e-6, 0.4e-6
# Assumed: the intake's time for a message with its calls to DynamoDB, and the days that it is kept.
INTAKE_SECONDS, KEPT_DAYS = 0.1, 90


def reading(cli: Path, network: Path) -> float:
    """A report that cannot be read stops `recover` once it has the network."""
    options = ["--network", str(network), "--now", "2026-12-14T00:00Z"]
    return median(captured([cli, "recover", "nothing", *options])[0].milliseconds for _ in range(3))


def stored(data: Path) -> int:
    with closing(sqlite3.connect(data / "store.db")) as store:
        [(used,)] = store.execute(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
    return int(used)


def monthly(messages_a_day: int, size: float) -> float:
    # A transaction pays twice for each KB of its two items. Reads: the log's end, and a repeat.
    table = 2 * (ceil(size / 1000) + 1) * WRITE_UNIT + 2 * READ_UNIT
    each = table + INTAKE_SECONDS * GB_SECOND + INVOCATION + 3 * QUEUE_REQUEST
    return messages_a_day * (30 * each + KEPT_DAYS * size / 1e9 * GB_STORED)


def harmless(cli: Path, folder: Path, aircraft: int) -> list[list[str]]:
    network = networks.sample(cli, folder / f"fleet-{aircraft}", "--aircraft", str(aircraft))
    events, data, lines = on_time(legs(network)), folder / f"store-{aircraft}", []
    parts = {"First": events[:STRETCH], "Between": events[STRETCH:-STRETCH]}
    read = reading(cli, network)
    with serving(cli, "--network", network, "--data", data):
        pass
    for name, part in (parts | {"Last": events[-STRETCH:]}).items():
        before = stored(data)
        with serving(cli, "--data", data) as service:
            account = play(cli, service, folder, part)
            cases = service.listed("/v1/cases?limit=1000", "cases")
        if account["refused"] or cases:
            raise RuntimeError(f"not harmless: {account['refused'][:3]} {cases[:3]}")
        size, took = (stored(data) - before) / len(part), account["event_ms"]["median"]
        figures = [f"{size / 1e3:.1f}", f"{took:.1f}", f"{read:,.0f}", f"{took / read:.3f}"]
        bill = f"{monthly(len(events), size):.2f}"
        lines.append([str(aircraft), f"{name} {len(part):,}", *figures, bill])
    return lines


def southwest(cli: Path, folder: Path) -> str:
    network = networks.southwest(cli, folder / "southwest")
    with gzip.open(networks.bts_file(), "rt", newline="") as file:
        rows = [row for row in csv.DictReader(file) if (row["AIRLINE"], row["DAY"]) == ("WN", "2")]
    real = {(f"WN{row['FLIGHT_NUMBER']}", row["ORIGIN_AIRPORT"]): row for row in rows}
    events: list[Event] = []
    told = []
    for leg in legs(network, ""):
        row, key = real[leg.flight, leg.origin], (leg.flight, leg.origin)
        if row["CANCELLED"] == "0":
            late = int(row["DEPARTURE_DELAY"])
            events.append(leg.leaves(late))
            told.append((*key, "expected_departure", stamp(leg.departure + minutes(late))))
        if row["ARRIVAL_DELAY"]:
            late = int(row["ARRIVAL_DELAY"])
            events.append(leg.lands(late))
            told.append((*key, "expected_arrival", stamp(leg.arrival + minutes(late))))
    with serving(cli, "--network", network) as service:
        account = play(cli, service, folder, in_order(events))
        shown = {(it["flight"], it["origin"]): it for it in service.get("/v1/network")["legs"]}
        cases = len(service.listed("/v1/cases?limit=1000", "cases"))
    kept = sum(shown[flight, origin][field] == time for flight, origin, field, time in told)
    return (
        f"Southwest, 2 January 2015: {len(events):,} messages in {account['seconds']:.0f} s "
        f"(target 120), {account['recorded']:,} acknowledged, and {kept:,} shown on their legs. "
        f"Each took {account['event_ms']['median']:.1f} ms, and reading the network "
        f"{reading(cli, network):.0f} ms. They opened {cases:,} cases; open: {account['open']}."
    )


def report(cli: Path, folder: Path) -> str:
    heading = ["Aircraft", "Messages", "KB each (target 5)", "ms each", "ms to read the network"]
    heading += ["Share (target 0.1)", "Estimated USD a month"]
    lines = [line for aircraft in FLEETS for line in harmless(cli, folder, aircraft)]
    return f"A day's movement messages, all on time\n\n{markdown(heading, lines)}"
