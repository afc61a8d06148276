"""Serves the workbench to this machine alone, from a thread of its own."""

import asyncio
import secrets
import warnings
from concurrent.futures import Future
from functools import partial
from typing import Any

import panel as pn
from tornado.websocket import WebSocketClosedError

from sim.errors import InputError
from sim.system.threads import in_background
from sim.workbench.bench import Bench
from sim.workbench.page import Page

LOOPBACK = "127.0.0.1"
MOST_MESSAGE_BYTES = 200_000_000  # A file must arrive before it can be refused as too large.
# Bokeh warns of a model that is sent twice, and joblib of the work that a new change cancels.
HARMLESS = r"reference already known|\d+ tasks "
running: dict[int, "Server"] = {}  # By port.


class Server:
    """Bokeh refuses a connection from a page of any other origin than the server's own.

    The address also holds a secret, so that no other site can open the page in a frame, and no
    other user of the machine can open it at all.
    """

    def __init__(self, bench: Bench, port: int = 0) -> None:
        if port in running:  # A notebook's cell has been run again.
            running[port].close()
        warnings.filterwarnings("ignore", HARMLESS)
        self.bench, self.pages, self.secret = bench, set[Page](), secrets.token_hex(16)
        self.started: Future[Any] = Future()
        self.ended, _ = in_background(lambda: asyncio.run(self.serve(port)))
        try:
            self.port: int = self.started.result()
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
        self.address = f"http://localhost:{self.port}/{self.secret}/"
        running[self.port] = self

    async def serve(self, port: int) -> None:
        self.loop, self.closing = asyncio.get_running_loop(), asyncio.Event()
        self.loop.set_exception_handler(report_error)
        try:
            server = pn.serve(
                {"/": lambda: self.new_page()},  # Panel takes a function, but not a method.
                port=port,
                address=LOOPBACK,
                prefix=self.secret,
                title=f"{self.bench.title}: the workbench",
                websocket_max_message_size=MOST_MESSAGE_BYTES,
                location=False,
                show=False,
                start=False,
                verbose=False,
            )
            server.start()
        except Exception as error:
            self.started.set_exception(error)
            return
        self.started.set_result(server.port)
        await self.closing.wait()
        for page in self.pages:
            page.close()
        server.unlisten()

    def new_page(self) -> Any:
        document: Any = pn.state.curdoc
        self.pages.add(page := Page(self.bench, document, self.loop))
        document.on_session_destroyed(partial(self.forget, page))
        return page.layout

    def forget(self, page: Page, _: object) -> None:
        self.pages.discard(page)
        page.close()

    def close(self) -> None:
        del running[self.port]
        self.loop.call_soon_threadsafe(self.closing.set)
        self.ended.result()
        self.bench.close()


def report_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Log a task's error, unless a page was closed while a message was on its way to it."""
    if not isinstance(context.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(context)
