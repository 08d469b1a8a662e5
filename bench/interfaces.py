"""Each way to reach Triad, behind two calls: a table command and a job on files. Both return the seconds waited."""

import json
import socket
import subprocess
import time
from collections.abc import Callable
from functools import cache
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from harness import Bench, output
from inputs import Group, Inputs
from server import PING, PONG, Server, cookie_of, frame, opening_handshake, request

PASSWORD = "quiet-Table-4821"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Dialogue:
    """A process that answers each line with a line."""

    def __init__(self, command: list[str], inputs: Inputs) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=inputs.folder, stdin=pipe, stdout=pipe, text=True, bufsize=1)

    def ask(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin)
        answer: str = self.process.stdout.readline()
        if not answer or answer.startswith('{"error"'):
            raise SystemExit(f"`{line}` failed: {answer}")
        return answer


@cache
def library_program() -> str:
    build = ["cargo", "build", "--release", "--workspace", "--bench", "calls", "--message-format", "json"]
    built = (json.loads(line) for line in output(build).splitlines())
    return str(next(it["executable"] for it in built if it.get("target", {}).get("name") == "calls"))


class Library:
    def __init__(self, inputs: Inputs) -> None:
        self.calls = Dialogue([library_program()], inputs)

    def command(self, text: str) -> float:
        return float(self.calls.ask(f"table {text}"))

    def job(self, name: str) -> float:
        return float(self.calls.ask(f"job {name}"))


class Terminal:
    """A running `triad play`, and a whole process for each job."""

    JOBS = {
        "rules": "rules check house.toml",
        "sheet": "sheet hero.toml",
        "import": "import posts.txt",
        "pdf": "export hero.toml --output hero.pdf",
        "duel": "duel first second",
        "best": "duel first second --best --energy 0",
        "simulate": "simulate melee --fights 10000",
        "balance": "balance party --fights 10000",
        "compare": "compare besm2 +house.toml",
    }

    def __init__(self, bench: Bench, inputs: Inputs) -> None:
        self.triad, self.folder = str(bench.triad), inputs.folder
        self.table = Dialogue([self.triad, "play", "--json", "--data", "data", "--rules", "besm2"], inputs)

    def command(self, text: str) -> float:
        return timed(lambda: self.table.ask(text))

    def job(self, name: str) -> float:
        start = time.perf_counter()
        done = subprocess.run([self.triad, *self.JOBS[name].split()], cwd=self.folder, capture_output=True)
        # 1 is a sheet that is over its budget.
        if done.returncode not in (0, 1):
            raise SystemExit(f"{name} failed: {done.stderr.decode()}")
        return time.perf_counter() - start


class Owner:
    """The server's owner, who is the GM of every table."""

    def __init__(self, server: Server) -> None:
        self.server, link = server, urlsplit(server.owner_link or "").path
        self.cookie = cookie_of(request(self.http(), link, name="Kay", password=PASSWORD)[0])

    def http(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.server.port)

    def post(self, path: str, body: object) -> bytes:
        http, text = self.http(), body if isinstance(body, str) else json.dumps(body)
        http.request("POST", path, text.encode(), {"cookie": self.cookie, "content-type": "application/json"})
        response = http.getresponse()
        answer = response.read()
        if response.status != 200:
            raise SystemExit(f"{path} failed: {answer[:500]!r}")
        return answer

    def new_table(self, name: str, inputs: Inputs) -> str:
        """Its path. Hero is at it, since only a browser can bring a file."""
        path: str = request(self.http(), "/tables", self.cookie, name=name, game="besm2")[0].headers["location"]
        hero = {"table": int(path.rpartition("/")[2]), "revision": 0, "text": inputs.text("hero.toml")}
        self.post("/builder/save", hero)
        request(self.http(), path, self.cookie)
        return path


class Telnet:
    ARE_YOU_THERE = b"\xff\xf6"

    def __init__(self, owner: Owner, inputs: Inputs) -> None:
        owner.new_table(f"Telnet {inputs.size}", inputs)
        self.link = socket.create_connection(("127.0.0.1", owner.server.telnet_port))
        self.command(f"connect Kay {PASSWORD}")

    def command(self, text: str) -> float:
        start, heard = time.perf_counter(), bytearray()
        self.link.sendall(f"{text}\r\n".encode() + self.ARE_YOU_THERE)
        while not heard.endswith(b"Yes.\r\n"):
            heard += self.link.recv(1 << 20)
        if b"Sorry" in heard:
            raise SystemExit(f"`{text}` failed: {heard!r}")
        return time.perf_counter() - start


class Browser:
    """What the pages send, until all that they would draw has come."""

    def __init__(self, owner: Owner, inputs: Inputs) -> None:
        self.owner, self.inputs, self.commands = owner, inputs, 0
        path = owner.new_table(f"Browser {inputs.size}", inputs)
        self.link = socket.create_connection(("127.0.0.1", owner.server.port))
        self.link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.link.sendall(opening_handshake(path, owner.cookie))
        self.heard = self.link.makefile("rb")
        while self.heard.readline() != b"\r\n":
            pass

    def message(self) -> bytes:
        flags, size = self.heard.read(2)
        payload = self.heard.read(int.from_bytes(self.heard.read({126: 2, 127: 8}[size])) if size > 125 else size)
        if flags & 15 == PING:
            self.link.sendall(frame(b"", PONG))
            return self.message()
        return payload if flags & 0x80 else payload + self.message()

    def exchange(self, text: str) -> None:
        self.commands += 1
        self.link.sendall(frame(json.dumps({"command": {"id": str(self.commands), "text": text}}).encode()))
        while not (message := self.message()).startswith(b'{"done"'):
            if message.startswith(b'{"refused"'):
                raise SystemExit(f"`{text}` failed: {message!r}")
        # The redrawn panels follow a command's answer, and come before the answer to a ping.
        self.link.sendall(frame(b"all?", PING))
        while self.message() != b"all?":
            pass

    def command(self, text: str) -> float:
        return timed(lambda: self.exchange(text))

    def job(self, name: str) -> float:
        path, body = self.request_for(name)
        return timed(lambda: self.owner.post(path, body))

    def request_for(self, job: str) -> tuple[str, object]:
        text = self.inputs.text
        rules, play = {"base": {"game": "besm2"}}, {"fights": 10_000}

        def side(groups: list[Group]) -> dict[str, Any]:
            return {"fighters": [{"fighter": {"text": text(it.sheet)}, "count": it.count} for it in groups]}

        duel = {"first": {"text": text("first.toml")}, "second": {"text": text("second.toml")}, "rules": rules}
        party = {"party": side(self.inputs.party[0]), "foe": {"text": text("foe.toml")}, "percent": 75, "by": "count"}
        melee = {"sides": [side(groups) for groups in self.inputs.melee], "rules": rules, "play": play}
        house, sets = text("house.toml"), [rules, {**rules, "house": True}]
        requests: dict[str, tuple[str, object]] = {
            "rules": ("/lab/rules/check", {"house": house, "rules": rules}),
            "sheet": ("/builder", {"text": text("hero.toml"), "edits": []}),
            "import": ("/import", text("posts.txt")),
            "pdf": ("/print", {"text": text("hero.toml"), "format": "pdf"}),
            "duel": ("/lab/duel", {"question": duel}),
            "best": ("/lab/duel", {"question": {**duel, "best": True, "energy": 0}}),
            "simulate": ("/lab/encounter", {"question": melee}),
            "balance": ("/lab/balance", {"question": {**party, "rules": rules, "play": play}}),
            "compare": ("/lab/compare", {"house": house, "question": {"sets": sets}}),
        }
        return requests[job]
