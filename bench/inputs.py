"""Inputs of any size. They are drawn at random, so that nothing can be tuned to them."""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path

SKILLS = ["Acrobatics", "Driving", "Law", "Medical", "Stealth", "Swimming", "Melee Attack", "Unarmed Attack"]


@dataclass(frozen=True)
class Group:
    sheet: str
    count: int


class Inputs:
    """The files of one size, where 1 is an ordinary evening's."""

    def __init__(self, folder: Path, size: int, dice: random.Random) -> None:
        self.folder, self.size, self.dice = folder, size, dice
        folder.mkdir()
        # A duel's work is the product of both fighters' Health.
        health = round(40 * math.sqrt(size))
        self.melee = [[self.group(f"{side}{at}", size) for at in range(5)] for side in "ab"]
        self.party = [[self.group(f"p{at}", size) for at in range(2)], [self.group("foe", 1)]]
        for name, text in {
            "hero.toml": self.hero(),
            "house.toml": self.house_rules(),
            "posts.txt": "\n\n".join(self.stat_block(at) for at in range(5 * size)),
            "first.toml": self.fighter("First", health),
            "second.toml": self.fighter("Second", health),
            "melee.toml": encounter(self.melee),
            "party.toml": encounter(self.party),
        }.items():
            (folder / name).write_text(text)

    def text(self, name: str) -> str:
        return (self.folder / name).read_text()

    def word(self) -> str:
        syllables = (self.dice.choice("bdfgklmnprstvz") + self.dice.choice("aeiou") for _ in range(5))
        return "".join(syllables).title()

    def fighter(self, name: str, health: int) -> str:
        body, mind, soul = (self.dice.randint(5, 7) for _ in range(3))
        return f"""name = "{name}"
            stats = {{ body = {body}, mind = {mind}, soul = {soul} }}
            adjust.health = {health - 5 * (body + soul)}
            weapons.Blade = {{ kind = "melee", damage = {self.dice.randint(5, 12)} }}
        """

    def group(self, name: str, count: int) -> Group:
        (self.folder / f"{name}.toml").write_text(self.fighter(name, self.dice.randint(40, 70)))
        return Group(f"{name}.toml", count)

    def hero(self) -> str:
        """15 entries for each step of size."""
        entries = [f"{kind}.{self.word()}{at} = " for kind in ("attributes", "skills") for at in range(5 * self.size)]
        lines = [entry + "{ level = 1, cost = 1 }" for entry in entries]
        lines += [f'weapons.Blade{at} = {{ kind = "melee", damage = 9 }}' for at in range(1, 5 * self.size)]
        return self.fighter("Hero", 70) + "\n".join(lines)

    def house_rules(self) -> str:
        effects = ['health = "3 * level"', 'armour = "level"', 'energy = "5 * level"']
        entries = (f"attributes.{self.word()}{at}" for at in range(10 * self.size))
        lines = (f"{entry} = {{ cost = 2, effects = {{ {self.dice.choice(effects)} }} }}" for entry in entries)
        return "\n".join(["numbers.health_multiplier = 4", *lines])

    def stat_block(self, at: int) -> str:
        body, mind, soul = (self.dice.randint(3, 8) for _ in range(3))
        skills = ", ".join(f"{skill} {self.dice.randint(1, 3)}" for skill in self.dice.sample(SKILLS, 3))
        stats = f"Body {body}, Mind {mind}, Soul {soul}"
        return f"Name: {self.word()} {at}\n{stats}\nAttributes: Combat Mastery 1\nSkills: {skills}"

    def opening(self) -> list[str]:
        """Commands that put 10 fighters and 100 entries at Hero's table for each step of size."""
        thugs, allies = 6 * self.size, 4 * self.size - 1
        talk = [self.dice.choice([f"say {self.word()} was here", "roll 2d6"]) for _ in range(100 * self.size)]
        return [f"npc thug={thugs}", f"npc/ally brandt={allies}", *talk, "fight"]


def encounter(sides: list[list[Group]]) -> str:
    rows = (", ".join(f"{{ sheet = {json.dumps(it.sheet)}, count = {it.count} }}" for it in side) for side in sides)
    return "".join(f"[[sides]]\nfighters = [{row}]\n" for row in rows)
