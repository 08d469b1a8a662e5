"""What every benchmark suite needs: the binary, the peers, timers and a table of results."""

import json
import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
PEERS = BENCH / "peers"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    """One measurement. The goal bounds our figure or, where there is a peer, ours divided by the peer's."""

    name: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    at_most: float | None = None
    at_least: float | None = None
    unit: str = "s"

    def cells(self) -> list[str]:
        if self.peer is None:
            return [self.name, self.amount(self.ours), "", "", self.goal(self.ours, self.amount)]
        ratio = self.ours / self.peer
        peer = f"{self.amount(self.peer)} {self.peer_name}"
        return [self.name, self.amount(self.ours), peer, f"{ratio:.3g}", self.goal(ratio, "{:.3g}".format)]

    def amount(self, value: float) -> str:
        if self.unit == "s" and value < 1:
            return f"{value * 1000:.3g} ms"
        return f"{value:,.0f} {self.unit}" if value >= 100 else f"{value:.3g} {self.unit}"

    def goal(self, value: float, show: Callable[[float], str]) -> str:
        if self.at_most is not None:
            return f"at most {show(self.at_most)}: {'met' if value <= self.at_most else 'MISSED'}"
        if self.at_least is not None:
            return f"at least {show(self.at_least)}: {'met' if value >= self.at_least else 'MISSED'}"
        return ""


@dataclass(frozen=True)
class Bench:
    """The release binary, and a folder that is deleted after the suite."""

    triad: Path
    scratch: Path

    def ours(self, *args: str | Path) -> Any:  # noqa: ANN401
        """What `triad ARGS --json` prints."""
        return json.loads(output([self.triad, *args, "--json"]))

    def peer(self, script: str, *args: str | Path) -> Any:  # noqa: ANN401
        """The JSON that a script in bench/peers/ prints."""
        return json.loads(output([peer_python(), PEERS / script, *args]))

    def process_seconds(self, *args: str | Path, runs: int = 101, status: int = 0) -> float:
        """The median time of `triad ARGS` from start to exit, with its output read through a pipe."""

        def once() -> float:
            start = time.perf_counter()
            output([self.triad, *args], status)
            return time.perf_counter() - start

        return median_of(once, runs)


def median_of(measure: Callable[[], float], runs: int = 5) -> float:
    return statistics.median(measure() for _ in range(runs))


def output(command: Command, status: int = 0) -> str:
    """What a command prints. Any other exit status stops the run, so that no error is timed as if it were an answer."""
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout


@cache
def target_folder() -> Path:
    return Path(json.loads(output(["cargo", "metadata", "--no-deps", "--format-version=1"]))["target_directory"])


def build_release() -> Path:
    subprocess.run(["cargo", "build", "--release", "--package", "triad"], cwd=ROOT, check=True)
    return target_folder() / "release" / "triad"


@cache
def peer_python() -> Path:
    """A Python that has the peers, installed when a suite first asks for it."""
    folder = target_folder() / "peers-venv"
    python = folder / "bin" / "python"
    if not (folder / "bin" / "pip").exists():
        venv.create(folder, with_pip=True)
    output([python, "-m", "pip", "install", "--requirement", BENCH / "requirements.txt"])
    return python


def print_rows(title: str, rows: list[Row]) -> None:
    print_table([[title, "ours", "peer", "ours / peer", "goal"], *(row.cells() for row in rows)])


def print_table(table: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip())
    print(flush=True)
