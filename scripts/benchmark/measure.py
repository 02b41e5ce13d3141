"""Wall time and peak memory of whole processes."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile

from benchmark.table import Row
from harness.process import Command, run
from harness.workspace import binaries, cargo

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Usage:
    milliseconds: float
    megabytes: float


def release(*names: str) -> Path:
    """Build these binaries, and return their folder."""
    cargo("build", "--release", *(f"--bin={name}" for name in names))
    return binaries("release")


def metered(command: Command, execute: Callable[[Command], float | None]) -> Usage:
    """Measure until the moment that `execute` returns as a value, or else until the exit."""
    with NamedTemporaryFile("r") as report:
        stopped = execute([sys.executable, "-I", "-S", HERE / "meter.py", report.name, *command])
        started, ended, peak_bytes = map(float, report.read().split())
    return Usage(((stopped or ended) - started) * 1e3, peak_bytes / 1e6)


def to_exit(command: Command) -> None:
    run(command)


def captured(command: Command) -> tuple[Usage, subprocess.CompletedProcess[str]]:
    """Measure a command that may fail or take long, and keep what it printed."""
    ran: list[subprocess.CompletedProcess[str]] = []

    def execute(whole: Command) -> None:
        ran.append(subprocess.run(whole, capture_output=True, text=True))

    return metered(command, execute), ran[0]


def compare(
    name: str,
    runs: int,
    execute: Callable[[Command], float | None],
    ours: Command,
    baseline: Command,
    baseline_is: str,
    target_milliseconds: float | None,
    target_megabytes: float | None = None,
) -> list[Row]:
    # Taking turns spreads any other load over both. The first pair only warms the file cache.
    pairs = [(metered(ours, execute), metered(baseline, execute)) for _ in range(runs + 1)][1:]
    sides = list(zip(*pairs, strict=True))
    time, base_time = (median(usage.milliseconds for usage in side) for side in sides)
    peak, base_peak = (median(usage.megabytes for usage in side) for side in sides)
    return [
        Row(f"{name}: wall time", "ms", time, target_milliseconds, base_time, baseline_is),
        Row(f"{name}: peak memory", "MB", peak, target_megabytes, base_peak, baseline_is),
    ]
