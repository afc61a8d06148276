"""The command, the notebook's function, and who may reach the page."""

import asyncio
import gc
import re
import signal
import socket
import sys
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from support import PLAYTEST, playtest, started
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import WebSocketClosedError, websocket_connect

import sim
from sim.workbench import server
from sim.workbench.bench import Bench

fetch = build_opener(ProxyHandler({})).open


def test_the_command_serves_its_own_page_on_loopback_alone_until_it_is_interrupted():
    with started(*PLAYTEST, "explore", "pig", "--no-browser") as command:
        address = re.search(r"http://\S+", command.stderr.readline())[0]
        sockets = psutil.Process(command.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        token = re.search(r'"token":"([^"]+)"', fetch(address).read().decode())[1]
        root = address.rsplit("/", 2)[0]
        with pytest.raises(HTTPError, match="404"):
            fetch(root)

        async def connect(origin):
            request = HTTPRequest(f"ws{address[4:]}ws", headers={"Origin": origin})
            (await websocket_connect(request, subprotocols=["bokeh", token])).close()

        for origin in ("http://example.com", "http://localhost:1"):  # Only named in a header.
            with pytest.raises(HTTPClientError, match="403"):
                asyncio.run(connect(origin))
        asyncio.run(connect(root))
        command.send_signal(signal.SIGINT)
        assert command.wait(300) == 130


def test_in_a_notebook_it_shows_a_frame_and_returns(monkeypatch):
    import IPython.display

    shown = []
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    monkeypatch.setattr(IPython.display, "display", shown.append)
    sim.explore("pig")
    port = int(re.search(r"localhost:(\d+)", shown[0].src)[1])
    sim.explore("pig", port=port, rules={"target": 50})  # It takes the first one's place.
    with closing(server.running[port]):
        assert b"<title>Pig: the workbench" in fetch(shown[1].src).read()


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, closing(Bench("pig", {})) as bench:
        port = taken.getsockname()[1]
        with pytest.raises(sim.InputError, match=f"cannot listen on port {port}"):
            server.Server(bench, port)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "taget=5"], 'Did you mean "target"?'),
        (["--set", "head_start=100"], "head_start must be less than target"),
        (["--bot", "random"] * 3, "3 bots are too many for 2 seats"),
        (["--port", "70000"], "port must be from 1 to 65,535"),
    ],
)
def test_bad_input_is_refused_before_anything_is_served(options, message):
    done = playtest("explore", "pig", *options)
    assert done.returncode == 2 and message in done.stderr


def test_without_panel_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "panel", None)
    assert 'pip install "panel' in playtest("explore", "pig").stderr


def test_a_page_closed_in_the_middle_of_a_message_is_no_error_but_other_errors_are(caplog):
    async def fail(error):
        raise error

    async def leave_failed_tasks():
        for error in (WebSocketClosedError(), KeyError("a real fault")):
            await asyncio.wait([asyncio.create_task(fail(error))])

    with closing(server.Server(Bench("pig", {}))) as served:
        asyncio.run_coroutine_threadsafe(leave_failed_tasks(), served.loop).result()
    gc.collect()  # A task reports its error when it is dropped.
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [KeyError]
