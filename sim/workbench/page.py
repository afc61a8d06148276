"""One open page of the workbench: the controls on one side, and the answers on the other."""

from asyncio import AbstractEventLoop
from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
from bokeh.events import ConnectionLost
from bokeh.models import CustomJS

from sim.errors import InputError, PlayError
from sim.workbench.answer_tabs import AnswersTab, TriesTab
from sim.workbench.bench import Bench, one_line
from sim.workbench.controls import Controls, Side, bot_settings, rule_settings
from sim.workbench.grids import Grids
from sim.workbench.parts import TEMPLATES, WIDE, bar, button, column, html, text
from sim.workbench.runner import Runner
from sim.workbench.watch_tab import WatchTab

TABS = {"Answers": AnswersTab, "Keep a try": TriesTab, "Watch a game": WatchTab}
# For the browser. With no server, the controls would move and the answers would stay.
CLOSE = 'document.body.classList.add("closed")'
WIDEN = 'document.body.classList.toggle("wide", cb_obj.labels[cb_obj.active] == "Tables")'
TICK = 200  # Milliseconds between looks at the game's files, and at whether the page is open.


class Page:
    """Every change goes through `act`, after which `refresh` makes the page agree with the bench.

    Only the tab on show has games played for it, and only while a browser has the page open.
    """

    def __init__(self, bench: Bench, document: Any, loop: AbstractEventLoop) -> None:
        self.bench, self.document, self.loop = bench, document, loop
        self.is_open = self.is_acting = False
        self.title, self.news, self.refusal, self.changes = text(), text(), text(), text()
        self.reset = button("Reset all", partial(self.act, self.put_back), css_classes=["small"])
        self.section_bar, self.tab_bar = bar(["Rules"]), bar(list(TABS))
        for switch in (self.section_bar, self.tab_bar):
            switch.param.watch(lambda _: self.act(lambda: None), "value")
        self.section, self.tab = column(), column(styles={"padding-top": "10px"})
        self.seen: object = None
        self.take_up_edition()
        self.refresh()
        self.layout = pn.Template((TEMPLATES / "page.html.jinja").read_text("utf-8"))
        self.layout.add_variable("app_favicon", "data:,")  # Or a browser asks for one in vain.
        roots = {
            "title": column(self.title, self.news),
            "sections": column(self.section_bar, self.refusal),
            "section": self.section,
            "tabs": column(pn.Row(self.changes, self.reset, **WIDE), self.tab_bar),
            "tab": self.tab,
        }
        for name, root in roots.items():
            self.layout.add_panel(name, root)
        self.section_bar.jscallback(value=WIDEN)
        document.js_on_event(ConnectionLost, CustomJS(code=CLOSE))
        document.add_periodic_callback(self.tick, TICK)

    def take_up_edition(self) -> None:
        bench, act, self.edition = self.bench, self.act, self.bench.edition
        self.runner = Runner(bench.request, bench.scratch.name, self.post)
        self.tabs: dict[str, Any] = {
            name: tab(bench, act, self.runner) for name, tab in TABS.items()
        }
        self.sections: dict[str, Controls | Grids] = {"Rules": Controls(bench, act, rule_settings)}
        if self.edition.tables:
            self.sections["Tables"] = Grids(bench, act)
        self.sections["Bots"] = Controls(bench, act, bot_settings)
        self.section_bar.options = list(self.sections)
        self.asked: object = None

    def post(self, action: Callable[[], None]) -> None:
        """Have the page's own thread carry out an action. Any thread may call this."""
        on_tick = self.document.add_next_tick_callback
        self.loop.call_soon_threadsafe(on_tick, partial(self.at_once, action))

    def at_once(self, action: Callable[[], None]) -> None:
        """Carry out an action, and send the browser all that it changes together."""
        with pn.io.hold(self.document):
            action()

    def tick(self) -> None:
        self.bench.follow_edits()
        self.is_open = self.document.session_context.session.connection_count > 0
        if self.state() != self.seen:
            self.act(lambda: None)

    def state(self) -> object:
        """Give all that can change with no act on this page, as by an edit or on another page."""
        bench = self.bench
        tries = bench.baseline, bench.settings, bench.kept, bench.games, bench.column
        return self.is_open, bench.edition, bench.news, bench.mistake, tries

    def act(self, change: Callable[[], None]) -> None:
        """Make a change. One that is refused leaves all as it was, and shows why."""
        if self.is_acting:
            return
        self.is_acting, refusal = True, ""
        try:
            with pn.io.hold(self.document):
                try:
                    change()
                except (InputError, PlayError) as error:
                    refusal = one_line(error)
                self.refusal.object = str(html.refusal(refusal))
                self.refresh()
        finally:
            self.is_acting = False

    def put_back(self) -> None:
        self.bench.settings = self.bench.baseline

    def refresh(self) -> None:
        bench = self.bench
        if bench.edition is not self.edition:
            self.runner.close()
            self.take_up_edition()
        self.ask(self.tabs[self.tab_bar.value])  # First, so that old answers go before all else.
        self.title.object = str(html.title(bench.title, self.edition.game.about))
        self.news.object = str(html.news(bench.news, bench.mistake))
        changes = self.edition.changes(bench.baseline, bench.settings)
        self.changes.object, self.reset.visible = str(html.in_hand(changes)), bool(changes)
        section = self.sections[self.section_bar.value]
        section.show(*(Side(s, self.edition.values(s)) for s in (bench.baseline, bench.settings)))
        put(section.layout, self.section)
        self.seen = self.state()

    def ask(self, tab: Any) -> None:
        """Empty a tab and begin its work, unless it already shows what is asked of it."""
        if (asked := (tab, tab.question(), self.is_open)) != self.asked:
            self.asked = asked
            self.runner.cancel()
            tab.clear()
            put(tab.layout, self.tab)
            if self.is_open:
                tab.start()

    def close(self) -> None:
        self.runner.close()


def put(layout: Any, holder: Any) -> None:
    if holder.objects != [layout]:
        holder[:] = [layout]
