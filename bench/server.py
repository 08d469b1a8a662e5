"""A running `triad serve`, and requests to it."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlencode, urlsplit

from harness import Bench

TEXT, PING, PONG = 1, 9, 10
# One address makes every account and opens every connection.
RAISED = ["--most-accounts", "--logins-a-minute", "--requests-a-second", "--commands-a-second"]


@dataclass
class Server:
    pid: int
    port: int
    telnet_port: int
    owner_link: str | None
    seconds_to_start: float

    def peak_megabytes(self) -> float:
        with open(f"/proc/{self.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


@contextmanager
def serve(bench: Bench) -> Iterator[Server]:
    limits = [word for option in RAISED for word in (option, "1000000")]
    ports = ["--port", "0", "--telnet", "0"]
    command = [str(bench.triad), "serve", "--json", *ports, "--data", str(bench.scratch), *limits]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        ready = json.loads(process.stdout.readline())
        port = urlsplit(ready["url"]).port or 0
        telnet_port = int(ready["telnet"].rpartition(":")[2])
        try:
            request(HTTPConnection("127.0.0.1", port), "/health")
            yield Server(process.pid, port, telnet_port, ready["owner_link"], time.perf_counter() - start)
        finally:
            process.terminate()


def request(http: HTTPConnection, path: str, cookie: str = "", **form: str) -> tuple[HTTPResponse, str]:
    headers = {"cookie": cookie, "content-type": "application/x-www-form-urlencoded"}
    http.request("POST" if form else "GET", path, urlencode(form) or None, headers)
    response = http.getresponse()
    body = response.read().decode()
    assert response.status < 400, body
    return response, body


def cookie_of(response: HTTPResponse) -> str:
    return response.headers["set-cookie"].split(";")[0]


def opening_handshake(table: str, cookie: str) -> bytes:
    """Asks for the WebSocket of the table at this path."""
    return (
        f"GET {table}/live?screen=table HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
        f"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
        f"Cookie: {cookie}\r\n\r\n"
    ).encode()


def frame(payload: bytes, opcode: int = TEXT) -> bytes:
    """A client's WebSocket frame, with a mask of zeroes."""
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([0x80 | opcode]) + size + bytes(4) + payload
