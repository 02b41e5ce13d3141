"""Measure release builds against their targets, each beside a baseline."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark import (
    chart,
    closures,
    cold_start,
    console,
    encoder,
    imports,
    intake,
    questions,
    recovery,
    roadef,
    routing,
    search,
    tickets,
)
from benchmark.day import bad_day, burst, feed, spread
from benchmark.measure import release
from benchmark.models import report as models
from benchmark.table import Row, render
from harness.browser import NoChromiumError
from harness.networks import MissingDataError
from harness.workspace import cargo

ROWS = {
    "sample": recovery.sample,
    "southwest": recovery.southwest,
    "midway": recovery.midway,
    "hub-250": recovery.hub_250,
    "hub-2500": recovery.hub_2500,
    "intake": intake.rows,
    "tickets": tickets.rows,
    "encoder": encoder.rows,
    "questions": questions.rows,
    "chart": chart.rows,
    "console": console.rows,
    "import": imports.rows,
}
REPORTS = {
    "model-costs": models.costs,
    "model-times": models.times,
    "routing": routing.report,
    "search": search.report,
    "feed": feed.report,
    "real-day": feed.southwest,
    "burst": burst.report,
    "bad-day": bad_day.report,
    "spread": spread.report,
}
BENCHES = ["handoffs", "experiments", "agents", "crew"]
SUITES = [*ROWS, *REPORTS, *BENCHES, "cold-start", "closures", "roadef"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=SUITES, help="may be repeated")
    parser.add_argument("--runs", type=int, default=7, help="runs behind each median")
    parser.add_argument("--cli", type=Path, help="a skymarshal binary to measure, not building one")
    parser.add_argument("--against", type=Path, help="an earlier release's binary, for closures")
    roadef.add_options(parser)
    options = parser.parse_args()
    if min(options.runs, options.jobs, options.threads) < 1:
        parser.error("--runs, --jobs and --threads must be 1 or more")
    if options.cli and not options.cli.is_file():
        parser.error(f"--cli: there is no file {options.cli}")
    return options


def main() -> int:
    options = parse()

    def cli() -> Path:
        return Path(options.cli or release("skymarshal") / "skymarshal").absolute()

    rows: list[Row] = []
    sound = True
    for name in (name for name in SUITES if name in (options.only or SUITES)):
        with TemporaryDirectory() as folder:
            try:
                if name in ROWS:
                    rows += ROWS[name](cli(), Path(folder), options.runs)
                elif name == "cold-start":
                    rows += cold_start.rows(Path(folder), options.runs)
                elif name in REPORTS:
                    print(f"{REPORTS[name](cli(), Path(folder))}\n")
                elif name == "closures":
                    print(f"{closures.report(cli(), Path(folder), options.against)}\n")
                elif name in BENCHES:
                    cargo("bench", "--bench", name)
                    print()
                else:
                    instances = roadef.find_instances(options)
                    table, sound = roadef.report(cli(), instances, Path(folder), options)
                    print(f"{table}\n")
            except (MissingDataError, NoChromiumError) as error:
                print(f"SKIPPED {name}: {error}", file=sys.stderr)
    if rows:
        print(f"Medians of {options.runs} runs, unless a row says otherwise\n\n{render(rows)}")
    return 0 if sound else 1


sys.exit(main())
