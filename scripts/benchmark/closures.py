"""A hub closed late in the day, against curfews and the next day's rest."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmark.measure import Usage, captured
from benchmark.table import markdown
from harness import networks

NOW = "2026-12-14T08:20:00Z"
# By the size of the fleet: the most that a plan may cost, as a share of an earlier release's.
TARGETS = {60: 0.5, 250: 0.4}
SEEDS = [1, 2, 3]
HEADING = ["Aircraft", "Seed", "Best option", "Cancelled", "Seconds", "MB"]
HEADING += ["5 min later, afresh", "As a revision", "Changes that stand", "Earlier release"]


@dataclass(frozen=True)
class Result:
    file: Path
    usage: Usage
    cost: float | None
    cancelled: int
    # Each changed leg's aircraft and crew, and whether it flies.
    legs: dict[str, str]

    def beside(self, other: "Result") -> str:
        if self.cost is None or other.cost is None:
            return "no legal plan"
        return f"{self.cost / other.cost - 1:+.1%}"


def recover(cli: Path, network: Path, until: str, seed: int, *more: str | Path) -> Result:
    report = f"FRA closed from 14:00Z to {until}Z, snow"
    settings = ["--network", str(network), "--now", NOW, "--seed", str(seed), "--json"]
    usage, done = captured([cli, "recover", report, *settings, *more])
    if not done.stdout:
        raise RuntimeError(f"{report} exited with {done.returncode}:\n{done.stderr}")
    file = network.parent / f"{until.replace(':', '')}.json"
    file.write_text(done.stdout)
    legal = [it for it in json.loads(done.stdout)["options"] if it["legality"] == "legal"]
    if not legal:
        return Result(file, usage, None, 0, {})
    best = legal[0]
    legs = {it["leg"]: str([it["tail"], it["crew"], it["cancelled"]]) for it in best["legs"]}
    return Result(file, usage, float(best["cost"]["total"]), best["impact"]["cancelled_legs"], legs)


def line(cli: Path, earlier: Path | None, network: Path, aircraft: int, seed: int) -> list[str]:
    first = recover(cli, network, "17:00", seed)
    if first.cost is None:
        return [str(aircraft), str(seed), "no legal plan", *[""] * 7]
    afresh = recover(cli, network, "17:05", seed)
    revised = recover(cli, network, "17:05", seed, "--previous", first.file)
    stand = sum(revised.legs.get(leg) == how for leg, how in first.legs.items())
    old = recover(earlier, network, "17:00", seed).cost if earlier else None
    ratio = f"{old:,.0f}: {first.cost / old:.2f}, target {TARGETS[aircraft]}" if old else ""
    usage = [f"{first.usage.milliseconds / 1e3:.1f}", f"{first.usage.megabytes:.0f}"]
    later = [afresh.beside(first), revised.beside(first), f"{stand} of {len(first.legs)}"]
    best = [f"{first.cost:,.0f}", str(first.cancelled)]
    return [str(aircraft), str(seed), *best, *usage, *later, ratio]


def report(cli: Path, folder: Path, earlier: Path | None) -> str:
    lines = []
    for aircraft in TARGETS:
        network = networks.sample(cli, folder / f"fleet-{aircraft}", "--aircraft", str(aircraft))
        lines += [line(cli, earlier, network, aircraft, seed) for seed in SEEDS]
    return f"FRA closed from 14:00Z to 17:00Z, at {NOW}\n\n{markdown(HEADING, lines)}"
