"""Every feature through every interface, at an ordinary size and at 10 and 100 times that."""

import os
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator

from harness import Bench, Row, print_table
from inputs import Inputs
from interfaces import Browser, Library, Owner, Telnet, Terminal
from server import serve

SIZES = [1, 10, 100]
RUNS = 5
COMMANDS = [
    "status",
    "sheet Hero",
    "roll {size}0d6",
    "odds roll {size}d20",
    "check Hero=body",
    "odds attack Hero=Thug 1",
    # Each of these changes the table every time.
    "attack/force Hero=Thug 1 dice 1,1",
    "undo",
    "damage all=1",
    "heal all=1",
    "next",
    "set Hero/mind={stat}",
    "say Hold the line",
    "log {size}00",
    "export",
    "rules besm2+shock",
]
# These show progress if they are slow.
TABLE_JOBS = ["duel Hero=Thug 2", "advise Brandt 1=Thug 2", "simulate 1000"]

Times = dict[str, dict[str, list[float]]]


def measure(give: Callable[[str], float], lines: list[str], size: int) -> dict[str, float]:
    times = defaultdict(list)
    for run in range(RUNS):
        for line in lines:
            times[line].append(seconds := give(line.format(size=size, stat=3 + run % 2)))
            # A server makes whoever gave a slow command rest before the next.
            time.sleep(9 * max(0.0, seconds - 0.01) if line in COMMANDS else 0)
    return {line: statistics.median(each) for line, each in times.items()}


def print_times(title: str, times: Times) -> None:
    def cell(each: list[float]) -> str:
        return " / ".join(f"{1000 * it:.2g}" if it < 0.01 else f"{1000 * it:,.0f}" for it in each)

    rows = [[feature, *map(cell, by_interface.values())] for feature, by_interface in times.items()]
    print_table([[f"{title}, in ms at sizes {SIZES}", *next(iter(times.values()))], *rows])


def each_interface(bench: Bench, owner: Owner, inputs: Inputs) -> Iterator[Library | Terminal | Telnet | Browser]:
    yield Library(inputs)
    yield Terminal(bench, inputs)
    yield Telnet(owner, inputs)
    yield Browser(owner, inputs)


def run(bench: Bench) -> Iterator[Row]:
    seed = int(os.environ.get("TRIAD_BENCH_SEED", random.randrange(1 << 32)))
    print(f"TRIAD_BENCH_SEED={seed} draws these inputs again.\n")
    commands: Times = defaultdict(lambda: defaultdict(list))
    jobs: Times = defaultdict(lambda: defaultdict(list))
    with serve(bench) as server:
        owner = Owner(server)
        for size in SIZES:
            inputs = Inputs(bench.scratch / str(size), size, random.Random(seed))
            for interface in each_interface(bench, owner, inputs):
                name, is_local = type(interface).__name__, isinstance(interface, Library | Terminal)
                for line in ["add hero.toml"] * is_local + inputs.opening():
                    interface.command(line)
                for line, seconds in measure(interface.command, COMMANDS + TABLE_JOBS, size).items():
                    commands[line][name].append(seconds)
                if not isinstance(interface, Telnet):
                    for job, seconds in measure(interface.job, list(Terminal.JOBS), size).items():
                        jobs[job][name].append(seconds)
    print_times("table commands", commands)
    print_times("jobs", jobs)

    def each(times: Times) -> list[tuple[list[float], str]]:
        return [(sizes, f"{feature}, {name}") for feature, row in times.items() for name, sizes in row.items()]

    quiet = each({line: commands[line] for line in COMMANDS})
    seconds, name = max((max(sizes), name) for sizes, name in quiet)
    yield Row(f"slowest with no progress: {name}", seconds, at_most=0.1)
    growth, name = max((sizes[-1] / sizes[-2], name) for sizes, name in each(commands | jobs) if sizes[-1] > 0.01)
    yield Row(f"steepest for 10 times the size: {name}", growth, at_most=12, unit="times")
