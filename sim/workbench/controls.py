"""The controls of rules, players and bots, each of which is made from its declaration."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import panel as pn

from sim.config.parse import setting
from sim.config.schema import Scalar
from sim.records.declarations import Declared, declared
from sim.workbench.bench import Bench
from sim.workbench.edition import Edition, shown, words
from sim.workbench.parts import ACCENT, STYLE, WIDE, button, column, html, text
from sim.workbench.settings import Settings

Act = Callable[[Callable[[], None]], None]  # It makes a change, and brings the page up to date.
LEAST_REACH = {int: 20, float: 1}
# The browser itself hides the answers while a widget differs from the server's value in its tags.
VEIL = 'document.body.classList.toggle("veiled", (cb_obj.value ?? cb_obj.active) != cb_obj.tags[0])'
MIXED = "(they differ)"


class Side(NamedTuple):
    """The baseline or the try in hand, with the value of every rule."""

    settings: Settings
    values: dict[str, Any]


class Setting(NamedTuple):
    key: str
    label: str
    declared: Declared
    read: Callable[[Side], Any]
    write: Callable[[Settings, Any], Settings]
    choices: tuple[str, ...] = ()  # For one that is no enum.
    reset: Callable[[Settings, Settings], Settings] | None = None  # Given the baseline second.


class Heading:
    """Words among the controls."""

    def __init__(self, key: str, title: str, about: str) -> None:
        self.key, self.layout = key, text(html.heading(title, about))

    def show(self, before: Side, after: Side) -> None: ...


def slider_range(rule: Declared) -> tuple[float, float]:
    """Give all of a short range, or else a part round the default. A box takes any other value."""
    usual: Any = rule.default
    reach = max(2 * abs(usual), LEAST_REACH[rule.kind])
    if rule.high - rule.low <= 2 * reach:
        return rule.low, rule.high
    return max(rule.low, usual - reach), min(rule.high, usual + reach)


class Control:
    def __init__(self, bench: Bench, act: Act, about: Setting) -> None:
        self.bench, self.act, self.about, self.is_showing = bench, act, about, False
        self.heading, self.slider, self.baseline = text(margin=(0, 6, 0, 0)), None, None
        self.reset = button("Reset", partial(act, self.put_back), css_classes=["small"])
        rule, look = about.declared, dict[str, Any](margin=0, stylesheets=[STYLE])
        named: Any = {"label": about.label, "css_classes": ["unlabelled"]}
        if choices := {words(name): name for name in rule.choices} or list(about.choices):
            self.box: Any = pn.widgets.Select(options=choices, width=150, **named, **look)
        elif rule.kind is bool:
            self.box = pn.widgets.Switch(width=40, **look)
        else:
            self.box = pn.widgets.TextInput(width=150 if rule.kind is str else 72, **named, **look)
            self.slider = (
                self.new_slider() if rule.kind is not str and rule.low < rule.high else None
            )
        self.widgets = [widget for widget in (self.box, self.slider) if widget is not None]
        for widget in self.widgets:
            widget.align = "center"
            widget.param.watch(self.on_change, "value")
            widget.jscallback(value=VEIL, tags=VEIL)
        if self.slider is None:
            rows = [pn.Row(self.heading, self.reset, self.box, **WIDE)]
        else:
            rows = [pn.Row(self.heading, self.reset, **WIDE), pn.Row(self.slider, self.box, **WIDE)]
        self.layout = column(*rows, css_classes=["control", f"of-{about.key}"], stylesheets=[STYLE])

    def new_slider(self) -> Any:
        (start, end), look = (
            slider_range(self.about.declared),
            WIDE | {"margin": (0, 18, 0, 8), "bar_color": ACCENT},
        )
        if self.about.declared.kind is int:
            return pn.widgets.IntSlider(start=int(start), end=int(end), show_value=False, **look)
        step = 10.0 ** math.floor(math.log10((end - start) / 40))
        return pn.widgets.FloatSlider(start=start, end=end, step=step, show_value=False, **look)

    def on_change(self, event: Any) -> None:
        if not self.is_showing:
            self.act(
                partial(self.set, round(event.new, 10) if type(event.new) is float else event.new)
            )

    def set(self, typed: Scalar) -> None:
        value = setting(typed, self.about.label, self.about.declared)
        self.bench.try_out(self.about.write(self.bench.settings, value))

    def put_back(self) -> None:
        bench, about = self.bench, self.about
        if about.reset:
            bench.settings = about.reset(bench.settings, bench.baseline)
        else:
            bench.settings = about.write(bench.settings, self.baseline)

    def show(self, before: Side, after: Side) -> None:
        about, self.is_showing = self.about, True
        self.baseline, value = about.read(before), about.read(after)
        was = shown(self.baseline) if value != self.baseline else None
        self.heading.object = str(html.setting(about.label, about.declared, was))
        self.reset.visible = was is not None
        self.box.value = shown(value) if isinstance(self.box, pn.widgets.TextInput) else value
        if self.slider is not None and not math.isclose(self.slider.value, value):
            ends = {"start": min(self.slider.start, value), "end": max(self.slider.end, value)}
            self.slider.param.update(value=value, **ends)
        for widget in self.widgets:
            widget.tags = [widget.value]
        self.is_showing = False


class Controls:
    """A list of controls, which is made again only when the settings that it lists change."""

    def __init__(
        self, bench: Bench, act: Act, listed: Callable[[Bench], Iterator[Setting | Heading]]
    ) -> None:
        self.bench, self.act, self.listed = bench, act, listed
        self.controls: dict[str, Control | Heading] = {}
        self.layout = column()

    def show(self, before: Side, after: Side) -> None:
        old = self.controls
        self.controls = {
            about.key: old.get(about.key) or self.control_for(about)
            for about in self.listed(self.bench)
        }
        for control in self.controls.values():
            control.show(before, after)
        if list(old) != list(self.controls):
            self.layout[:] = [control.layout for control in self.controls.values()]

    def control_for(self, about: Setting | Heading) -> Control | Heading:
        return about if isinstance(about, Heading) else Control(self.bench, self.act, about)


# What there is to set.


def rule_settings(bench: Bench) -> Iterator[Setting]:
    edition = bench.edition
    fewest, most = edition.game.players
    if fewest < most:
        players = Declared("", edition.game.default_players, fewest, most)
        yield Setting(
            "players", "Players", players, lambda side: side.settings.players, with_players
        )
    for name in sorted(edition.rules, key=lambda name: name == "max_moves"):
        if not (rule := edition.rules[name]).is_table:
            yield whole_rule(edition, name)
        for seat in range(bench.settings.players if rule.is_per_seat else 0):
            yield seat_rule(edition, name, seat)


def with_players(settings: Settings, players: int) -> Settings:
    return replace(settings, players=players)


def whole_rule(edition: Edition, name: str) -> Setting:
    rule, default = edition.rules[name], edition.usual[name]
    usual = default[0] if isinstance(default, list) else default
    return Setting(
        key=name,
        label=words(name),
        declared=rule,
        read=lambda side: side.settings.rules.get(name, usual),
        write=lambda settings, value: edition.with_rule(settings, name, value),
        reset=lambda settings, baseline: settings.with_rule_of(baseline, name),
    )


def seat_rule(edition: Edition, name: str, seat: int) -> Setting:
    return Setting(
        key=f"{name}-{seat + 1}",
        label=f"{words(name)}, for seat {seat + 1} alone",
        declared=replace(edition.rules[name], help=""),
        read=lambda side: side.values[name][: seat + 1][-1],
        write=lambda settings, value: edition.with_rule(settings, f"{name}@{seat + 1}", value),
    )


def bot_settings(bench: Bench) -> Iterator[Setting | Heading]:
    edition, settings = bench.edition, bench.settings
    labels = tuple(edition.labels(settings))
    yield Setting(
        key="bots",
        label="Every player",
        declared=Declared("If the players differ, they take turns in every seat", kind=str),
        read=lambda side: (
            side.settings.line_up[0] if len(set(side.settings.line_up)) == 1 else MIXED
        ),
        write=lambda settings, label: (
            settings if label == MIXED else replace(settings, labels=(label,))
        ),
        choices=(*labels, MIXED),
        reset=lambda settings, baseline: replace(settings, labels=baseline.labels),
    )
    for seat in range(settings.players if settings.players > 1 else 0):
        yield one_player(seat, labels)
    for label in dict.fromkeys(settings.line_up):
        bot = edition.game.bots[settings.bot(label).name]
        yield Heading(f"about-{labels.index(label)}", f"How {label} plays", bot.about)
        for name, knob in declared(bot.knobs).items():
            yield one_knob(edition, f"{labels.index(label)}-{name}", label, name, knob)


def one_player(seat: int, labels: tuple[str, ...]) -> Setting:
    return Setting(
        key=f"bot-{seat + 1}",
        label=f"Player {seat + 1}",
        declared=Declared("", kind=str),
        read=lambda side: side.settings.line_up[: seat + 1][-1],
        write=lambda settings, label: settings.with_bot(seat, label),
        choices=labels,
    )


def one_knob(edition: Edition, key: str, label: str, name: str, knob: Declared) -> Setting:
    return Setting(
        key=key,
        label=words(name),
        declared=knob,
        read=lambda side: edition.knobs(side.settings, label)[name],
        write=lambda settings, value: settings.with_knob(label, name, value),
    )
