"""What the local encoder adds to a message, in a warm service and in a fresh process."""

import json
import os
import time
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

from benchmark.measure import compare, to_exit
from benchmark.table import Row
from benchmark.tickets import MESSAGES, expect
from harness.process import run
from harness.service import serving

BOOKING = "B00005"
MESSAGE = "We have been waiting for hours. When does my flight leave, and do we get a meal?"
WITHOUT = "the same with no encoder"


def p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def milliseconds(cli: Path, encoder: str, texts: list[str]) -> list[float]:
    times = []
    with patch.dict(os.environ, SKYMARSHAL_ENCODER=encoder), serving(cli) as service:
        for number, text in enumerate([MESSAGE, *texts]):
            message = {"id": str(number), "booking_id": BOOKING, "message": text}
            started = time.perf_counter()
            expect(service, 202, "POST", "/v1/tickets", message)
            times.append(1000 * (time.perf_counter() - started))
    # The first one read the model.
    return times[1:]


def rows(cli: Path, folder: Path, runs: int) -> list[Row]:
    encoder = str(folder / "encoder")
    run([cli, "encoder", "fetch", "--to", encoder])
    cases = map(json.loads, MESSAGES.read_text(encoding="utf-8").splitlines())
    texts = [case["message"] for case in cases if case["set"] == "held_out"]
    ours, bare = (milliseconds(cli, setting, texts) for setting in (encoder, "none"))
    added = [with_it - without for with_it, without in zip(ours, bare, strict=True)]
    desk: list[str | Path] = [cli, "desk", MESSAGE, "--booking", BOOKING]
    return [
        Row(
            "encoder: added to a ticket, median", "ms", median(added), 50, median(bare), "a ticket"
        ),
        Row("encoder: added to a ticket, p95", "ms", p95(added), 50, p95(bare), "a ticket"),
        *compare(
            "encoder: desk, from process start",
            runs,
            to_exit,
            ours=["/usr/bin/env", f"SKYMARSHAL_ENCODER={encoder}", *desk],
            baseline=["/usr/bin/env", "SKYMARSHAL_ENCODER=none", *desk],
            baseline_is=WITHOUT,
            target_milliseconds=None,
            target_megabytes=300,
        ),
    ]
