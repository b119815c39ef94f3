"""Times Airway CDS beside a peer on the same charts, and checks every answer.

Usage: python -m bench.compare PEER_PYTHON [RESOURCES]...
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple
from uuid import uuid4

import msgspec

from bench.charts import esex_case, no_airway_disease, padded, prefetched
from bench.client import Client
from cds.demo.builder import ChartBuilder
from cds.jsondata import Json
from tests.support.charts import AT_TEXT
from tests.support.processes import serving
from tests.support.service import assessment_in

PATIENTS = 16
WORKLOADS = {"mix": 8, "COPD alone": 1}  # one patient in so many has COPD
SECONDS, FEWEST_ROUNDS = 6, 9  # for each row of the table
PEER = Path(__file__).with_name("peer.py").absolute()
# HealthChain's discovery cannot state a prefetch.
PEER_TEMPLATES = {kind: f"{kind}?" for kind in ("Condition", "Encounter", "Observation")}
ROW = "{:<11} {:>9} {:>8} {:>13} {:>8} {:>6}  {}"

Case = tuple[ChartBuilder, int | None]  # with its ESEx score, or None if it must get no card
Call = tuple[Json, int | None]


class Contender(NamedTuple):
    name: str
    url: str
    templates: dict[str, str]
    score_in: Callable[[list[Json]], object]


def our_score(cards: list[Json]) -> object:
    score = assessment_in(cards, "esex")["score"]
    return score["min"] if score["min"] == score["max"] else score


def peer_score(cards: list[Json]) -> object:
    return int(cards[0]["summary"].removeprefix("ESEx "))


def cases(one_in: int, size: int) -> list[Case]:
    made = []
    for number in range(PATIENTS):
        if number % one_in:
            chart, score = no_airway_disease(f"well{number}"), None
        else:
            chart, score = esex_case(13 + 7 * number)  # from a middling score, through the others
        made.append((padded(chart, size, seed=number), score))
    return made


def calls_for(contender: Contender, patients: list[Case]) -> list[Call]:
    """Encoded beforehand, so that the client does little between one call and the next."""
    calls = []
    for chart, score in patients:
        call = prefetched(chart, contender.templates)
        call["prefetch"] = msgspec.Raw(msgspec.json.encode(call["prefetch"]))
        calls.append((call, score))
    return calls


def turn_ms(contender: Contender, calls: list[Call]) -> float:
    """The mean of one call for each patient. A median would leave out the few with COPD."""
    client, seconds = Client(contender.url), 0.0
    with closing(client.connection):
        client.connection.connect()
        for call, score in calls:
            body = msgspec.json.encode(call | {"hookInstance": str(uuid4())})
            began = time.perf_counter()
            answer = client.ok(body)
            seconds += time.perf_counter() - began
            cards = json.loads(answer)["cards"]
            if (contender.score_in(cards) if cards else None) != score:
                sys.exit(f"{contender.name} should have scored {score}, but said {answer[:500]!r}")
    return 1000 * seconds / len(calls)


def compare(ours: Contender, peer: Contender, workload: str, size: int) -> None:
    patients = cases(WORKLOADS[workload], size)
    turns = [(each, calls_for(each, patients), []) for each in (ours, peer)]
    (_, our_calls, our_ms), (_, _, peer_ms) = turns
    for contender, calls, _ in turns:
        turn_ms(contender, calls)  # to warm up
    end = time.monotonic() + SECONDS
    while len(our_ms) < FEWEST_ROUNDS or time.monotonic() < end:
        for contender, calls, times in turns:
            times.append(turn_ms(contender, calls))
        turns.reverse()
    # Within a round, since the machine's speed drifts.
    ratios = [theirs / own for own, theirs in zip(our_ms, peer_ms, strict=True)]
    low, ratio, high = (f"{each:.2f}" for each in quantiles(ratios, method="inclusive"))
    kilobytes = median(len(call["prefetch"]) for call, _ in our_calls) / 1000
    figures = f"{kilobytes:,.0f}", f"{median(our_ms):.2f}", f"{median(peer_ms):.2f}"
    print(ROW.format(workload, f"{size:,}", *figures, ratio, f"{low} to {high}"), flush=True)


def main(peer_python: str, *sizes: str) -> None:
    program = (Path(peer_python).absolute(), PEER)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), "--at", AT_TEXT, "--no-auth", "--workers", 1) as service,
        serving(Path(folder), "--at", AT_TEXT, program=program, command=()) as other,
    ):
        ours = Contender("Airway CDS", service.url, Client(service.url).templates(), our_score)
        peer = Contender("The peer", other.url, PEER_TEMPLATES, peer_score)
        columns = "resources", "body kB", "Airway CDS ms", "peer ms", "ratio", "its quartiles"
        print(ROW.format("patients", *columns))
        for workload in WORKLOADS:
            for size in sizes or (200, 2000):
                compare(ours, peer, workload, int(size))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
