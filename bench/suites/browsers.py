"""Many browsers at many tables: the time from an action to every screen at its table, and the server's memory."""

import asyncio
import json
import os
import re
import resource
import statistics
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.client import HTTPConnection
from urllib.parse import urlsplit

from harness import Bench, Row, median_of
from server import PING, PONG, Server, cookie_of, frame, opening_handshake, request, serve

TABLES = int(os.environ.get("TRIAD_BENCH_TABLES", "1000"))
HEROES = ["Aiko", "Brandt", "Ysolde", "Hana"]
SEATS = len(HEROES) + 1
PERIOD = 5.0
SECONDS = 30


@dataclass
class Table:
    path: str
    cookies: list[str]
    # When each action that some screen has yet to show was sent, and how many screens have shown it.
    sent: deque[list[float]] = field(default_factory=deque)
    finished: int = 0


class Screen(asyncio.Protocol):
    """Does what the table's page does, with as little work as can be, since it shares the server's cores."""

    def __init__(self, table: Table, seat: int, latencies: list[float]) -> None:
        self.table, self.seat, self.latencies = table, seat, latencies
        self.buffer = self.message = b""
        self.is_open = False
        self.drawn = asyncio.Event()
        self.passages = self.commands = 0
        self.has_turn = self.may_attack = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self.transport = transport
        transport.write(opening_handshake(self.table.path, self.table.cookies[self.seat]))

    def send(self, payload: bytes) -> None:
        self.transport.write(frame(payload))

    def command(self, text: str) -> None:
        self.commands += 1
        self.table.sent.append([time.perf_counter(), 0])
        self.send(json.dumps({"command": {"id": os.urandom(12).hex(), "text": text}}).encode())

    def data_received(self, data: bytes) -> None:
        data = self.buffer + data
        if not self.is_open and b"\r\n\r\n" in data:
            head, data = data.split(b"\r\n\r\n", 1)
            assert head.startswith(b"HTTP/1.1 101"), head
            self.is_open = True
        while self.is_open and len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
            if len(data) < end:
                break
            if data[0] & 15 == PING:
                self.transport.write(frame(b"", PONG))
            elif data[0] & 0x80:
                self.receive(self.message + data[start:end])
                self.message = b""
            else:
                self.message += data[start:end]
            data = data[end:]
        self.buffer = data

    def receive(self, message: bytes) -> None:
        assert not message.startswith(b'{"refused'), message
        if not message.startswith(b'{"update'):
            return
        if b'"turn":' in message:
            self.has_turn = b"End turn" in message
        if b'"actions":' in message:
            self.may_attack = b">Attack</button></div></form><div" in message
        if self.may_attack and not message.endswith(b'"panels":{}}}'):
            self.send(json.dumps({"odds": {"id": "attack", "text": "odds attack Thug 1"}}).encode())
        if self.drawn.is_set():
            for _ in range(message.count(b'<div class=\\"passage')):
                self.shown()
        self.drawn.set()

    def shown(self) -> None:
        table = self.table
        action = table.sent[self.passages - table.finished]
        self.passages += 1
        action[1] += 1
        if action[1] == len(table.cookies):
            self.latencies.append(time.perf_counter() - table.sent.popleft()[0])
            table.finished += 1

    def act(self) -> None:
        """The GM heals, which keeps the fight going. A player attacks and ends a turn, and otherwise rolls or talks."""
        if self.seat == 0:
            self.command("heal all=60" if self.commands % 2 else "damage Thug 2=3")
        elif self.has_turn:
            self.command("attack Thug 1" if self.may_attack else "next")
        else:
            self.command("check body" if self.commands % 2 else "say Cover me, I am going for the door.")


async def connect(port: int, table: Table, seat: int, latencies: list[float]) -> Screen:
    loop = asyncio.get_running_loop()
    _, screen = await loop.create_connection(lambda: Screen(table, seat, latencies), "127.0.0.1", port)
    await screen.drawn.wait()
    return screen


async def set_up(server: Server) -> list[Table]:
    http = HTTPConnection("127.0.0.1", server.port)
    owner = cookie_of(request(http, urlsplit(server.owner_link or "").path, name="Owner")[0])
    tables = []
    for number in range(TABLES):
        path = request(http, "/tables", owner, name=f"Table {number}", game="besm2")[0].headers["location"]
        invitation = re.findall(r"/join/\w+", request(http, f"{path}/settings", owner, invite="player")[1])[0]
        names = [f"P{number}x{seat}" for seat in range(SEATS)]
        tables.append(Table(path, [cookie_of(request(http, invitation, name=name)[0]) for name in names]))
        screen = await connect(server.port, Table(path, [owner]), 0, [])
        heroes = [(f"add {hero}", f"assign {hero}={name}") for hero, name in zip(HEROES, names[1:], strict=True)]
        opening = [f"seat {names[0]}=gm", *(command for pair in heroes for command in pair), "npc/auto thug=3"]
        for command in [*opening, *(f"set Thug {at}/adjust.health=500" for at in (1, 2, 3)), "fight"]:
            screen.command(command)
        while screen.table.sent:
            await asyncio.sleep(0.001)
        screen.transport.close()
    return tables


async def play(server: Server, tables: list[Table]) -> list[float]:
    latencies: list[float] = []
    screens = [await connect(server.port, table, seat, latencies) for seat in range(SEATS) for table in tables]
    actions = int(SECONDS / PERIOD) * len(screens)
    start = time.perf_counter()
    for at in range(actions):
        if (early := start + at * PERIOD / len(screens) - time.perf_counter()) > 0:
            await asyncio.sleep(early)
        screens[at % len(screens)].act()
    await asyncio.sleep(2)
    assert len(latencies) == actions, f"only {len(latencies)} of {actions} actions reached every screen"
    for screen in screens:
        screen.transport.close()
    return latencies


def seconds_to_start(bench: Bench) -> float:
    with serve(bench) as server:
        return server.seconds_to_start


def run(bench: Bench) -> Iterable[Row]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with serve(bench) as server:
        tables = asyncio.run(set_up(server))
    yield Row("ready after start", median_of(lambda: seconds_to_start(bench)), at_most=0.1)
    with serve(bench) as server:
        percentiles = statistics.quantiles(asyncio.run(play(server, tables)), n=100)
        crowd = f"{TABLES * SEATS:,} players"
        yield Row(f"{crowd}: action to every screen, median", percentiles[49])
        yield Row(f"{crowd}: action to every screen, p99", percentiles[98], at_most=0.05)
        yield Row(f"{crowd}: peak memory", server.peak_megabytes(), at_most=300, unit="MB")
