#!/usr/bin/env python3
"""Usage: seed.py TARGET FOLDER. Writes a target's seeds and dictionary, from the manual, the examples and the tests."""

import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GAMES = ["besm2", "noir-haven", "dx-d8", "besm2+substats+high-roll", "besm2+opposed-d6", "besm2+abilities"]


def texts(*patterns: str) -> list[str]:
    return [path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def found(expression: str, *patterns: str) -> list[str]:
    return [match for text in texts(*patterns) for match in re.findall(expression, text, re.MULTILINE)]


def blocks(language: str, *patterns: str) -> list[str]:
    return found(rf"^```{language}\n((?s:.*?))^```", "docs/**/*.md", *patterns)


def dice() -> list[str]:
    return found(r"`([^`\n]+)`", "docs/dice.md") + found(r'"([^"\n]*d[\dF%][^"\n]*)"', "crates/*/tests/dice_*.rs")


def formulas() -> list[str]:
    return found(
        r'"([^"\n]*(?: [-+*/] |\w\()[^"\n]*)"', "crates/triad-rules/rules/*/*.toml", "crates/*/tests/dice_*.rs"
    )


def commands() -> Iterator[str]:
    scripts = [[line] for line in found(r"`([^`]+)` \|$", "docs/table-commands.md")]
    scripts += [["fight", *script, "next"] for script in scripts]
    for transcript in blocks("triad", "crates/triad-table/tests/transcripts/*.md"):
        lines = re.findall(r"^(?:GM> |(?=\w+> ))([^{\n]*)", transcript, re.MULTILINE)
        scripts += [lines[start : start + 8] for start in range(0, len(lines), 8)]
    for number, script in enumerate(scripts):
        yield str(number % 10) + "\n".join(script)


def stat_blocks() -> Iterator[str]:
    for path in sorted([*ROOT.glob("crates/triad-formats/tests/formats/files/*"), *ROOT.glob("docs/importing.in/*")]):
        yield f"#{path.suffix}\n{path.read_text()}"
    yield from found(r'"([^"]*Body[^"]*)"', "crates/triad-formats/tests/formats/*.rs")
    yield from blocks("(?:text|console)") + sheets()[:3]


def telnet() -> Iterator[str]:
    yield "\xff\xfb\x1f\xff\xfa\x1f\x00\x14\x00\x18\xff\xf0say A line that has to be wrapped,\tand a cell\r\n"
    yield "\xff\xfb\x18\xff\xfa\x18\x00xterm\xff\xf0\xff\xfa\x18\x00MTTS 13\xff\xf0\xff\xf6typo\x08\xff\xf7\xff\xf8\r\0"
    yield "\xff\xfd\x2a\xff\xfa\x2a\x01;UTF-8;ISO-8859-1\xff\xf0\xff\xfa\x2a\x02US-ASCII\xff\xf0caf\xe9 \xff\xff\r\n"
    for choice in ["width=20", "width off", "colour on", "plain", "charset=Latin-1", "charset=ASCII", "charset auto"]:
        yield f"screen {choice}\r\n“愛子は刀を抜いた” × é ██▏\tx\r\n".encode().decode("latin-1")


def sheets() -> list[str]:
    return texts("crates/triad-rules/characters/*.toml", "docs/[cs]*.in/*.toml") + blocks("toml")


def rules() -> Iterator[str]:
    yield from texts("crates/triad-rules/rules/[go]*/*.toml", "docs/house-rules.in/*.toml") + blocks("toml")
    tables = found(r"^\[.*\n(?:[^\[\n].*\n){1,12}", "crates/triad-rules/rules/*/*.toml")
    for number, (table, sheet) in enumerate(zip(tables, cycle(texts("crates/triad-rules/characters/*.toml")))):
        overlay = f"#: {GAMES[number % len(GAMES)]}\n{table}"
        yield from (overlay, f"{overlay}\n#--\n{sheet}")


SEEDS: dict[str, Callable[[], Iterable[str]]] = {
    "dice": dice,
    "formulas": formulas,
    "commands": commands,
    "stat-blocks": stat_blocks,
    "telnet": telnet,
    "sheets": sheets,
    "rules": rules,
}


def main() -> None:
    target, folder = sys.argv[1], Path(sys.argv[2])
    seeds = [seed.encode("latin-1" if target == "telnet" else "utf-8") for seed in SEEDS[target]()]
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    (folder / "seeds").mkdir()
    for number, seed in enumerate(seeds):
        (folder / "seeds" / str(number)).write_bytes(seed)
    words = {word for seed in seeds for word in re.findall(rb"[A-Za-z_]{1,30}|[^\w\s]{1,4}", seed)}
    words |= {letter.encode() for letter in "愛éİß×−½３🎲\u0301\u202e\u200d\u00a0\u2028"}
    (folder / "dictionary").write_text("".join('"\\x{}"\n'.format(word.hex(" ").replace(" ", "\\x")) for word in words))


if __name__ == "__main__":
    main()
