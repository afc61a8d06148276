"""Puts the worth of items, pairs, prices and factions into sentences and figures."""

import statistics
from collections.abc import Iterator, Mapping, Sequence

from sim.config.command_line import shell_join
from sim.config.factions import Factions
from sim.config.parse import value_of
from sim.engine.handicap import NO_ITEM
from sim.reporting.format import counted, listed, number
from sim.stats.estimate import Estimate
from sim.storage.study_files import Finding, ItemWorth, StoredEstimate, StudyFigure, Verdict
from sim.studies.runs import finding_of
from sim.studies.worth.factions import Standing
from sim.studies.worth.items import SELDOM, STRONG, Appraisal, Item
from sim.studies.worth.pairs import Pair
from sim.studies.worth.prices import Prices, confirms, in_doubt
from sim.studies.worth.trials import Trials

ITEMS, PAIRS, PRICES, FACTIONS = "items", "pairs", "prices", "factions"
QUESTIONS = {
    ITEMS: "What is each one worth?",
    PAIRS: "Which are worth more together than apart?",
    PRICES: "What should each one cost?",
    FACTIONS: "Is a faction too strong, or too weak?",
}
MOST_TOLD, MOST_LISTED, MOST_DRAWN = 5, 20, 40
ASSOCIATION = "That is its effect if it is dealt by chance, and otherwise only an association."
BLIND_SPOT = "One that pays only in a long plan may be better than this bot knows."
NO_SIZE = Estimate(*[float("nan")] * 3)


class Writer:
    """Gathers findings, figures and small print. `command` repeats them all."""

    def __init__(self, trials: Trials, command: str) -> None:
        self.trials, self.command, self.unit = trials, command, trials.gauge.unit
        self.findings: list[Finding] = []
        self.figures: list[StudyFigure] = []
        self.notes: list[tuple[str, str]] = []

    def find(
        self,
        topic: str,
        verdict: Verdict,
        sentences: Sequence[str],
        estimate: Estimate = NO_SIZE,
        measure: str = "",
    ) -> None:
        asked = {"topic": topic, "question": QUESTIONS[topic], "command": self.command}
        self.findings.append(
            finding_of(sentences, estimate, verdict=verdict, measure=measure, **asked)
        )

    def draw(
        self,
        topic: str,
        title: str,
        axes: list[str],
        groups: Mapping[str, Mapping[str, Estimate]],
        **how: object,
    ) -> None:
        scale = 1 if how.get("is_share") else 100
        shown = {
            group: {name: stored(scale * estimate) for name, estimate in rows.items()}
            for group, rows in groups.items()
            if rows
        }
        if shown:
            figure = {"topic": topic, "title": title, "axes": axes, "groups": shown}
            self.figures.append(StudyFigure.model_validate(figure | {"line": (0, "zero")} | how))

    def moved(self, gain: Estimate) -> str:
        verb, size = ("loses", -gain) if gain.value < 0 else ("gains", gain)
        return f"{verb} {100 * size} {self.unit}"

    # Items.

    def items(self, appraisal: Appraisal, prices: Prices | None) -> None:
        strong, dead, fine = map(appraisal.having, ("strong", "dead", "fine"))  # type: ignore[arg-type]
        for item in strong[:MOST_TOLD]:
            size = item.worth if item.keenness >= SELDOM else item.trial or item.worth
            sentences = [f"{item.name} is too strong.", self.strength_of(item, appraisal)]
            self.find(ITEMS, "flaw", sentences, size, f"the worth of {item.name}")
        if strong[MOST_TOLD:]:
            self.find(ITEMS, "flaw", [f"Also too strong: {names_of(strong[MOST_TOLD:])}."])
        undecided = appraisal.having("undecided")
        if not strong:
            is_sure = not any(self.may_be_strong(item, appraisal) for item in undecided)
            headline = "Nothing is too strong." if is_sure else "Nothing is clearly too strong."
            top = max(appraisal.items, key=lambda item: item.worth.value)
            most = f"A seat misses {top.name} most: without it, it {self.moved(-top.worth)}."
            verdict: Verdict = "fine" if is_sure else "undecided"
            self.find(ITEMS, verdict, [headline, most], top.worth, f"the worth of {top.name}")
        if dead:
            headline = f"{names_of(dead)} {'is' if len(dead) == 1 else 'are'} not worth taking."
            best = max(dead, key=lambda item: (item.trial or -item.worth).value)
            self.find(ITEMS, "suspect", [headline, self.weakness_of(best, len(dead)), BLIND_SPOT])
        seldom = [item for item in fine if item.keenness < SELDOM]
        for words, items in (
            ("Worth taking, and not too strong", [i for i in fine if i.keenness >= SELDOM]),
            (
                "Seldom taken, but as good as the alternatives",
                [i for i in seldom if not i.with_partner],
            ),
            ("Worth taking as half of a pair", [i for i in seldom if i.with_partner]),
        ):
            if items:
                self.find(ITEMS, "fine", [f"{words}: {names_of(items)}."])
        for why, items in reasons_for(undecided):
            self.find(ITEMS, "undecided", [f"{why}: {names_of(items)}."])
        self.draw_items(appraisal, prices)
        self.notes.append((ITEMS, self.method()))

    def may_be_strong(self, item: Item, appraisal: Appraisal) -> bool:
        is_judged = item.share_offered and item.is_refusable
        if is_judged and item.keenness < SELDOM and item.trial:
            return item.trial.high > appraisal.bar(item, STRONG, as_one_copy=True)
        return not is_judged or item.worth.high > appraisal.bar(item, STRONG)

    def strength_of(self, item: Item, appraisal: Appraisal) -> str:
        if item.keenness < SELDOM and item.trial:
            taking = f"a seat that takes it {self.alternative(item)}"
            return f"The bot passes it over, but {taking} {self.moved(item.trial)}."
        even = ", even once it has adapted" * item.is_adapted
        words = f"A seat takes it {item.taken:.1f} times a game, and without it "
        words += f"{self.moved(-item.worth)}{even}."
        if usual := appraisal.usual_copy(item):
            times = appraisal.strength_of(item.worth.value) / item.taken / usual
            ratio = f"{times:.1f} times as much as" if times < 10 else "far more than"
            at_its_price = ", allowing for its price" * bool(appraisal.costs)
            words += f" Each copy does {ratio} is typical for what players take{at_its_price}."
        return words

    def weakness_of(self, item: Item, count: int) -> str:
        name = "it" if count == 1 else f"even the best of them, {item.name},"
        if item.trial is None:
            return f"A seat that stops taking {name} {self.moved(-item.worth)}."
        taking = f"has to take {name} {self.alternative(item)}"
        return f"A seat that {taking} {self.moved(item.trial)}."

    def alternative(self, item: Item) -> str:
        if item.in_place_of in (None, NO_ITEM):
            return "in place of another move"
        return f"in place of {self.trials.item_names[item.in_place_of or 0]}"

    def draw_items(self, appraisal: Appraisal, prices: Prices | None) -> None:
        ranked = sorted(appraisal.items, key=lambda item: -item.worth.value)
        lost = f"Worth: the {self.unit} that a seat loses without it"
        by_verdict = {
            verdict: {item.name: item.worth for item in ranked if item.verdict == verdict}
            for verdict in ("fine", "undecided", "dead", "strong")
        }
        if prices and all(item.name in prices.tags for item in ranked):
            across = prices.printed
            title, axes = f"Worth against {prices.column}", [prices.column.capitalize(), lost]
            self.draw(ITEMS, title, axes, by_verdict, kind="scatter", across=across)
        else:
            shown = {item.name: item.worth for item in ends_of(ranked)}
            self.draw(ITEMS, "What each one is worth", [lost], {"": shown})
        tried = sorted(
            ((item, item.trial) for item in ranked if item.trial), key=lambda pair: -pair[1].value
        )
        gains = {
            f"{item.name}, {self.alternative(item).replace('in place of', 'for')}": gain
            for item, gain in tried[:MOST_DRAWN]
        }
        title = "The gain from having to take one"
        self.draw(ITEMS, title, [f"Gain, in {self.unit}"], {"": gains})

    def method(self) -> str:
        adapting = (
            "Where a ban hurt, the seat first learned to play without the item."
            if self.trials.adapts
            else "This bot does not adapt, so part of a worth may be only its habit."
        )
        return (
            "An item's worth is what one seat loses when it may not take the item and the others "
            f"may, on the same luck. {adapting} A staple may have a high worth and still be fine: "
            "an item is too strong only if each copy also does over twice what is usual. The "
            "intervals hold for all the items at once."
        )

    def pairs(self, pairs: Sequence[Pair]) -> None:
        clear = [pair for pair in pairs if pair.is_clear]
        for pair in clear:
            names = f"{pair.first.name} and {pair.second.name}"
            sentences = [
                f"{names} are worth more together than apart.",
                f"Together they add {100 * pair.extra} {self.unit} to the sum of what each does "
                f"alone. A seat that takes both {self.moved(pair.gain)} on usual play.",
            ]
            is_missed = pair.gain.low > self.trials.tolerance
            self.find(
                PAIRS,
                "suspect" if is_missed else "note",
                sentences,
                pair.extra,
                f"what {names} add",
            )
        if not clear:
            tested = f"{counted(len(pairs), 'pair')} looked promising, but not on fresh games. "
            limit = "The screen can miss a small effect, or a pair that is seldom on offer."
            self.find(PAIRS, "note", ["No such pair was found.", tested * bool(pairs) + limit])
        shown = {f"{pair.first.name} + {pair.second.name}": pair.extra for pair in pairs}
        label = f"Beyond the sum of the two alone, in {self.unit}"
        self.draw(PAIRS, "The pairs that were tested", [label], {"": shown})

    # Prices.

    def proposal(
        self,
        before: Appraisal,
        after: Appraisal,
        prices: Prices,
        changes: Mapping[str, float],
        file: str,
    ) -> None:
        steps = [
            f"{name} from {number(prices.tags[name].printed)} to {number(price)}"
            for name, price in changes.items()
        ]
        is_confirmed = confirms(before, after)
        unsure = in_doubt(before, after)
        still = {
            "Too strong": after.having("strong"),
            "May still be too strong": unsure,
            "Not worth taking": after.having("dead"),
        }
        left = [f"{what}: {names_of(items)}." for what, items in still.items() if items]
        players = ", among players that learned it from scratch" * self.trials.adapts
        result = {
            True: "nothing is then seen to dominate",
            None: "that is neither confirmed nor refuted",
            False: "something still dominates",
        }[is_confirmed]
        check = (
            f"On new games{players}, {result}. Players take {len(after.in_use)} of the "
            f"{len(after.items)}, where they took {len(before.in_use)}."
        )
        rules = shell_join(["--set", f"{prices.table}={file}"])
        sentences = [f"Change the {prices.column} of {listed(steps, MOST_LISTED)}.", check, *left]
        self.find(
            PRICES, "note" if is_confirmed else "undecided", [*sentences, f"Try it with {rules}"]
        )
        tables = {"as printed": before, "as proposed": after}
        kept = [item.name for item in ends_of(sorted(before.items, key=lambda i: -i.worth.value))]
        worths = {
            title: {name: next(i.worth for i in each.items if i.name == name) for name in kept}
            for title, each in tables.items()
        }
        self.draw(PRICES, "Worth before and after", [f"Worth, in {self.unit}"], worths)

    def no_proposal(self, appraisal: Appraisal, prices: Prices) -> None:
        if faulty := appraisal.having("strong") + appraisal.having("dead"):
            headline = f"No change of {prices.column} that was tried mends {names_of(faulty)}."
            self.find(PRICES, "undecided", [headline])
        else:
            self.find(PRICES, "fine", [f"No {prices.column} needs to change."])

    def break_evens(self, prices: Prices, break_even: Mapping[str, float | None]) -> None:
        def told(name: str, price: float | None) -> str:
            if price is None:
                return f"{name} none"
            return f"{name} {value_of(price)}" + " or more" * (
                price == prices.tags[name].allowed[-1]
            )

        each = listed((told(*pair) for pair in break_even.items()), MOST_LISTED)
        self.find(
            PRICES, "note", [f"The highest {prices.column} at which each is worth taking: {each}."]
        )
        note = (
            "Each break-even price is for that item alone, with all the others as printed, and may "
            "be a step out. One dominant item holds all the others' down."
        )
        self.notes.append((PRICES, note))

    # Factions.

    def factions(self, factions: Factions, standings: Mapping[str, Standing]) -> None:
        what, is_win = factions.name.replace("_", " "), self.trials.gauge.column == "win"
        if len(standings) < 2:
            self.find(FACTIONS, "note", [f"Every seat had the same {what}: {listed(standings)}."])
            return

        def figure(name: str) -> str:
            standing = standings[name]
            edge = f"{100 * standing.edge:+} {self.unit} on the middle {what}"
            return (
                f"It wins {standing.result:.1%}, which is {edge}." if is_win else f"It is {edge}."
            )

        def with_rate(name: str) -> str:
            return f"{name} ({standings[name].result:.1%})" if is_win else name

        def having(verdict: str) -> list[str]:
            return [name for name, standing in standings.items() if standing.verdict == verdict]

        is_effect = bool(factions.values or factions.can_deal)
        for verdict, names in (("strong", having("strong")), ("weak", having("weak")[::-1])):
            if names and (verdict == "strong" or len(standings) > 2):  # Of two, it is one fact.
                first, *others = names
                headline = f"The {what} {first} {'is' if is_effect else 'may be'} too {verdict}"
                gaps = [standings[first].edge - standings[other].edge for other in others]
                surely = "is" if all(gap.low * gap.high > 0 for gap in gaps) else "may be"
                sentences = [
                    f"{headline}, and {surely} the {verdict}est." if others else f"{headline}.",
                    figure(first),
                    f"Also too {verdict}: {listed(map(with_rate, others))}." if others else "",
                    "" if is_effect else ASSOCIATION,
                ]
                size, measure = standings[first].edge, f"the edge of {first}"
                self.find(FACTIONS, "flaw" if is_effect else "suspect", sentences, size, measure)
        if not having("strong") + having("weak"):
            best, is_even = next(iter(standings)), not having("undecided")
            headline = f"No {what} is {'' if is_even else 'clearly '}too strong or too weak."
            sentences = [headline, f"The best is {best}.", figure(best)]
            self.find(
                FACTIONS,
                "fine" if is_even else "undecided",
                sentences,
                standings[best].edge,
                f"the edge of {best}",
            )
        self.draw_factions(factions, standings)

    def draw_factions(self, factions: Factions, standings: Mapping[str, Standing]) -> None:
        what, rates = factions.name, {name: each.result for name, each in standings.items()}
        if self.trials.gauge.column == "win":
            middle = statistics.median(rate.value for rate in rates.values())
            label, line = "Win rate, with the seats' edge removed", (middle, "the middle one")
            self.draw(
                FACTIONS, f"Win rate by {what}", [label], {"": rates}, line=line, is_share=True
            )
        else:
            edges = {name: each.edge for name, each in standings.items()}
            self.draw(FACTIONS, f"Score by {what}", [f"Edge, in {self.unit}"], {"": edges})
        against = {
            other: {
                name: each.ahead_of[other]
                for name, each in standings.items()
                if other in each.ahead_of
            }
            for other in standings
        }
        title = f"How often each {what} (row) finishes ahead of another (column)"
        self.draw(
            FACTIONS, title, [what], against, kind="matrix", line=(0.5, "even"), is_share=True
        )
        note = "Each had each seat equally often, and met each other one. " * bool(factions.values)
        note += "The players adapted to each line-up. " * bool(
            factions.values and self.trials.adapts
        )
        self.notes.append((FACTIONS, f"{note}The intervals hold for all at once."))


def stored(estimate: Estimate) -> StoredEstimate:
    return estimate.value, estimate.low, estimate.high


def names_of(items: Sequence[Item]) -> str:
    return listed((item.name for item in items), MOST_LISTED)


def ends_of(ranked: list[Item]) -> list[Item]:
    """Leave out the middle of a list that is too long to draw."""
    half = MOST_DRAWN // 2
    return ranked if len(ranked) <= MOST_DRAWN else ranked[:half] + ranked[-half:]


def reasons_for(undecided: Sequence[Item]) -> Iterator[tuple[str, list[Item]]]:
    groups: dict[str, list[Item]] = {}
    for item in undecided:
        if not item.share_offered:
            why = "Never on offer, so not judged"
        elif not item.is_refusable:
            why = "Not judged, since a seat often has no other choice"
        elif item.is_overruled:
            why = "Not judged, since the bot makes a random move when it may not have them"
        else:
            why = "It takes more --games to judge"
        groups.setdefault(why, []).append(item)
    yield from groups.items()


def worths_of(appraisal: Appraisal, break_even: Mapping[str, float | None]) -> list[ItemWorth]:
    return [
        ItemWorth(
            item=item.name,
            worth=item.worth.value,
            low=item.worth.low,
            high=item.worth.high,
            taken=item.taken,
            verdict=item.verdict,
            price=break_even.get(item.name),
        )
        for item in sorted(appraisal.items, key=lambda item: -item.worth.value)
    ]
