"""Unrelated cases, approved as first shown while a burst of messages comes in."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark.day.traffic import Event, Leg, legs, on_time
from benchmark.table import markdown
from harness import networks
from harness.service import DAY, Service, serving

CASES, MESSAGES, CLIENTS = 24, 1000, 8
NOW = f"{DAY}T12:00:00Z"


def open_case(service: Service, event: Event) -> str:
    status, answer = service.call("POST", "/v1/disruptions", event | {"at": NOW})
    if status != 202:
        raise RuntimeError(f"{event} got {answer}")
    return f"/v1/cases/{answer['case_id']}"


def approve(service: Service, path: str) -> tuple[bool, float]:
    body, start = {"option": "A", "revision": 1, "consent_by": "given"}, time.perf_counter()
    status, _ = service.call("POST", f"{path}/approve", body)
    return status == 200, 1000 * (time.perf_counter() - start)


def line(cli: Path, network: Path, flown: list[Leg], burst: list[Event]) -> list[str]:
    # Each aircraft's first leg after 14:00Z, so that no two share an aircraft.
    later = {leg.tail: leg for leg in reversed(flown) if 14 <= leg.departure.hour < 17}
    stuck, *troubled = list(later.values())[: CASES + 1]
    with serving(cli, "--network", network, "--now", NOW) as service:
        no_way_out = {"no_cancel": ["all"], "no_swap": ["all"]}
        period = {"from": NOW, "until": "2026-12-16T12:00Z"}
        broken = [{"kind": "aircraft_out", "tail": stuck.tail, **period, "cause": "technical"}]
        stuck_case = open_case(service, {"id": "x", "disruptions": broken, "what_if": no_way_out})
        cases = [
            open_case(service, {"id": leg.flight, "disruptions": [leg.delayed(30, "atc")]})
            for leg in troubled
        ]
        service.settle()
        with ThreadPoolExecutor(CLIENTS) as pool:
            sent = [pool.submit(service.call, "POST", "/v1/disruptions", it) for it in burst]
            answers, during = [], 0
            for path in reversed(cases):
                answers.append(approve(service, path))
                during += not all(it.done() for it in sent)
        recorded = sum(it.result()[0] == 202 for it in sent)
        status = service.get(stuck_case)["status"]
    p95 = statistics.quantiles([took for _, took in answers], n=20, method="inclusive")[-1]
    approved = f"{sum(done for done, _ in answers)} of {len(cases)}"
    return [f"{recorded:,} of {len(burst):,}", approved, str(during), f"{p95:.0f}", status]


def report(cli: Path, folder: Path) -> str:
    network = networks.sample(cli, folder / "fleet", "--aircraft", "250")
    flown = legs(network)
    burst = [event for event in on_time(flown) if event["at"] < NOW][:MESSAGES]
    heading = ["Messages recorded", "Approved as first shown", "Of those, within the burst"]
    heading += ["An approval's p95, ms (target 1,000)", "The case with no way out"]
    lines = [line(cli, network, flown, messages) for messages in (burst, [])]
    return f"Approvals at 250 aircraft, in a burst and with none\n\n{markdown(heading, lines)}"
