import asyncio
import gzip
import socket
import time
from email.utils import formatdate

import pytest
from aiohttp.abc import AbstractResolver

from wayside.discovery import fetching
from wayside.discovery.fetching import FetchError, Response, fetch


class StandIn(AbstractResolver):
    def __init__(self, *addresses):
        self.addresses = addresses

    async def resolve(self, host, port=0, family=socket.AF_INET):
        return [
            {"hostname": host, "host": each, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
            for each in self.addresses
        ]

    async def close(self):
        pass


@pytest.fixture
def no_connections(monkeypatch):
    """Even if the guard failed, nothing would be sent."""

    def refuse(*_):
        pytest.fail("a connection was tried")

    monkeypatch.setattr(socket.socket, "connect", refuse)


def failure(url, typed=False, resolver=None):
    with pytest.raises(FetchError) as caught:
        asyncio.run(fetch(url, typed, resolver=resolver))
    return str(caught.value)


@pytest.mark.usefixtures("no_connections")
@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
    ],
)
def test_a_name_that_resolves_to_a_private_address_is_not_fetched(address):
    assert "private network" in failure("http://feed.example/", resolver=StandIn("93.184.216.34", address))


@pytest.mark.usefixtures("no_connections")
@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]", "127.1", "2130706433", "0177.0.0.1", "0x7f.1"])
def test_nor_is_one_written_as_a_number(host):
    assert "private network" in failure(f"http://{host}/", resolver=StandIn("127.0.0.1"))


def test_a_typed_address_may_be_private_but_not_where_it_redirects(outside):
    feed = outside.serve("/feed", "here")
    moved = outside.serve("/moved", "", 301, Location="/feed", Set_Cookie="id=1")
    assert asyncio.run(fetch(moved, typed=True)).body == b"here"
    assert "Cookie" not in outside.requests[-1].headers
    away = outside.serve("/away", "", 302, Location=feed.replace("127.0.0.1", "inner.example"))
    assert "private network" in failure(away, True, StandIn("127.0.0.1"))
    assert outside.requests[-1].path == "/away"
    assert "no web address" in failure(outside.serve("/file", "", 302, Location="file:///none"), True)
    assert "redirects more" in failure(outside.serve("/loop", "", 302, Location="/loop"), True)


def test_size_is_limited_after_decompression(outside):
    bomb = outside.serve("/bomb", gzip.compress(bytes(fetching.SIZE_LIMIT + 1)), Content_Encoding="gzip")
    assert "larger than 5 MB" in failure(bomb, True)


def test_time_is_limited(monkeypatch):
    monkeypatch.setattr(fetching, "TIME_LIMIT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "no whole answer" in failure(f"http://127.0.0.1:{silent.getsockname()[1]}/", True)


def test_retry_after_is_seconds_or_a_date():
    said = ["120", formatdate(time.time() + 600, usegmt=True), "soon", "9" * 30]
    assert [Response("", 429, {"Retry-After": each}, b"").wait for each in said] == [
        120,
        pytest.approx(600, abs=30),
        0,
        fetching.LONGEST_WAIT,
    ]
