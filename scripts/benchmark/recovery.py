"""`skymarshal recover`, from process start to exit."""

import json
import sys
from pathlib import Path
from statistics import median
from typing import Any

from benchmark.measure import HERE, captured, compare, metered, to_exit
from benchmark.table import Row
from harness import networks
from harness.process import Command, run

BASELINE_IS = "Python only reading the network"
ESCALATED = 4


def baseline(network: Path) -> Command:
    return [sys.executable, "-I", HERE / "baseline_reader.py", network]


def sample(cli: Path, folder: Path, runs: int) -> list[Row]:
    network = networks.sample(cli, folder / "network")
    return compare("sample", runs, to_exit, [cli, "recover"], baseline(network), BASELINE_IS, 500)


def southwest(cli: Path, folder: Path, runs: int) -> list[Row]:
    network = networks.southwest(cli, folder / "network")
    recover: Command = [cli, "recover", "--network", network, "--event", network / "event.json"]
    rows = compare("southwest", runs, to_exit, recover, baseline(network), BASELINE_IS, 500, 300)
    return [*rows, best_option("southwest", json.loads(run([*recover, "--json"])))]


def midway(cli: Path, folder: Path, runs: int) -> list[Row]:
    network = networks.southwest(cli, folder / "network")
    networks.close(network, "MDW", "2015-01-02T16:15:00+00:00", now="2015-01-02T16:00:00+00:00")
    return closure("midway", cli, network, min(runs, 3), 3000)


def hub_250(cli: Path, folder: Path, runs: int) -> list[Row]:
    return closure("hub-250", cli, closed_hub(cli, folder, 250), min(runs, 3), 10_000)


def hub_2500(cli: Path, folder: Path, _runs: int) -> list[Row]:
    return closure("hub-2500", cli, closed_hub(cli, folder, 2500), 1, None)


def closed_hub(cli: Path, folder: Path, aircraft: int) -> Path:
    network = networks.sample(cli, folder / "network", "--aircraft", str(aircraft))
    networks.close(network, "FRA", "2026-12-14T09:00:00+00:00")
    return network


def closure(name: str, cli: Path, network: Path, runs: int, target: float | None) -> list[Row]:
    """The time limit may end these searches, so the cost is that of a timed run, the dearest."""
    event = network / "event.json"
    usages, costs = [], []
    for _ in range(runs):
        usage, done = captured([cli, "recover", "--network", network, "--event", event, "--json"])
        if done.returncode not in (0, ESCALATED):
            raise RuntimeError(f"{name} exited with {done.returncode}:\n{done.stderr}")
        usages.append(usage)
        costs.append(best_option(name, json.loads(done.stdout)))
    base, name = metered(baseline(network), to_exit), f"{name}, {runs} run{'s' * (runs > 1)}"
    time = median(usage.milliseconds for usage in usages)
    peak = median(usage.megabytes for usage in usages)
    return [
        Row(f"{name}: wall time", "ms", time, target, base.milliseconds, BASELINE_IS),
        Row(f"{name}: peak memory", "MB", peak, None, base.megabytes, BASELINE_IS),
        max(costs, key=lambda row: float("inf") if row.value is None else row.value),
    ]


def best_option(name: str, result: dict[str, Any]) -> Row:
    if "baseline" not in result:
        raise RuntimeError(f"{name} has no plans: {result['reason']}")
    waiting, best = result["baseline"], next(iter(result["options"]), None)
    measure = f"{name}: best option ({best['legality'] if best else result['status']})"
    total, limit = float(best["cost"]["total"]) if best else None, float(waiting["cost"]["total"])
    currency = waiting["cost"]["currency"]
    # The cost of waiting is no target if waiting is forbidden. Having no option is always a miss.
    target = None if best and waiting["legality"] in ("illegal", "unknown") else limit
    return Row(measure, currency, total, target, limit, f"waiting ({waiting['legality']})")
