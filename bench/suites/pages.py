"""The table's page in Chromium, up to the frame that shows the result. It needs what the browser tests need."""

import json
from collections.abc import Iterator

from harness import Bench, Row, output


def run(bench: Bench) -> Iterator[Row]:
    output(["npm", "--prefix", "tests/browser", "ci"])
    lines = output(["env", f"TRIAD_BINARY={bench.triad}", "node", "tests/browser/timing.js"]).splitlines()
    for table in (json.loads(line) for line in lines if line.startswith("{")):
        for action, seconds in table["seconds"].items():
            yield Row(f"{table['fighters']:,} fighters: {action}", seconds)
