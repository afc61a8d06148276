"""The Books of Pumpkins: what each is worth among books chosen at random, beside the official."""

from dataclasses import dataclass

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Estimates,
    Page,
    above,
    amount,
    frames,
    highest,
    lowest,
    points,
    table,
    within,
)

GOOD, WEAK = ("red", "purple", "black", "yellow"), ("green", "blue", "locoweed")
COLOURS = GOOD + WEAK
POINT = 0.01
LITTLE = "adds little"
TOGETHER, ENDLESS = "all together", "all together, with endless pumpkins"
SETTINGS = {  # With the legend's words.
    "32 pumpkins": "Random, 32 pumpkins",
    "two players": "Random, two players",
    "beside Set 1": "Beside Set 1",
    TOGETHER: "All seven",
    ENDLESS: "All seven, no shortage",
}
PURPLE = {
    "purple_own_spaces=true": "the spaces under the purples count",
    "purple_first_placed=true": "the first pumpkins placed count",
    "purple_scores_last_round=false": "it pays nothing in the last round",
}
LOST = "Percentage points of wins lost by a player who never buys the colour"


@dataclass
class Measured:
    """Each field is by colour. Rates are fractions."""

    worths: dict[str, Estimates]  # Then by book, by reading, or "cheaper".
    standings: dict[str, dict[str, str]]  # The study's verdict on each of those.
    buyers: dict[str, str]  # The bot that buys the pumpkin book best.
    trials: dict[str, dict[str, dict[str, str]]]  # The verdicts of `worth`, by book and chip.
    settings: dict[str, Estimates]
    changes: dict[str, Estimates]

    def new(self, colour: str) -> Estimate:
        return self.worths[colour]["pumpkin"]

    def standing(self, colour: str) -> str:
        return self.standings[colour]["pumpkin"]

    def official(self, colour: str) -> Estimates:
        books = self.worths[colour]
        return {name: books[name] for name in books if name.startswith(("set", "official"))}

    def best_official(self) -> Estimate:
        return highest(worth for colour in COLOURS for worth in self.official(colour).values())

    def failures(self, colour: str, book: str = "pumpkin") -> list[str]:
        verdicts = self.trials[colour][book]
        return sorted(chip for chip in verdicts if verdicts[chip] == "dead")


def write(page: Page) -> str:
    study = page.study("pumpkin-books", Measured)
    return f"""
# The Books of Pumpkins

{answer(page, study)}

{weak_books(page, study)}

{other_settings(page, study)}

{readings(page, study)}

{limits(page, study)}
"""


def answer(page: Page, study: Measured) -> str:
    new = {f"PUMPKIN {colour.upper()}": study.new(colour) for colour in COLOURS}
    official = {
        f"{colour.capitalize()}, {name.replace('set', 'Set ')}": worth
        for colour in COLOURS
        for name, worth in study.official(colour).items()
    }
    idle = sum(study.standings[c][name] == LITTLE for c in COLOURS for name in study.official(c))
    seats = [change["seat"] for change in study.changes.values()]
    leaders = [change["leader"] for change in study.changes.values()]
    score = study.changes["black"]["score"]

    page.claim(
        "none of the seven is clearly stronger than the best official book",
        highest(new.values()).high < study.best_official().value,
        *(not above(study.settings[c]["32 pumpkins"], study.best_official()) for c in COLOURS),
    )
    page.claim(
        "Red is worth buying, and so are purple, black and yellow",
        *(study.standing(colour) == "is worth buying" for colour in GOOD),
        *(study.settings[c][name].low > 0 for c in GOOD for name in ("32 pumpkins", "two players")),
    )
    page.claim(
        "Green, blue and locoweed add little, but so do",
        *(study.standing(colour) == LITTLE for colour in WEAK),
        idle > len(official) / 3,
    )
    page.claim(
        "No book moves a seat's wins, or adds to the halfway leader's, by more than about 2 points",
        *(within(seat, -2.5 * POINT, 2.5 * POINT) for seat in seats),
        highest(leaders).high < 2.5 * POINT,
    )
    page.claim("Your black raises scores", score.low > 2)

    ranked = dict(sorted((new | official).items(), key=lambda book: -book[1].value))
    title = "What each pumpkin book (in capitals) and each official book is worth"
    rows = frames({"": ranked}, 100)
    chart = charts.forest(title, rows, LOST, line=(0, "no loss"), share=False, noise=official)
    header = ["Book", *(colour.capitalize() for colour in COLOURS)]
    return f"""
**With books chosen at random, as intended, and four players, none of the seven is clearly stronger
than the best official book. Red is worth buying, and so are purple, black and yellow as we read
their wording. Green, blue and locoweed add little, but so do {idle} of the {len(official)} official
books.**

{KEY} A book's *worth* is the points lost by one player of four who never buys its colour.
"Little" is under 1 point.

{table(header, [["Worth", *map(points, new.values())]])}

{page.figure("worths", chart)}

No book moves a seat's wins, or adds to the halfway leader's, by more than about 2 points. Your
black raises scores by {amount(score)} victory points.
"""


def weak_books(page: Page, study: Measured) -> str:
    keen = page.run("pumpkin-checks")
    gains = {colour: -worth_in(keen[colour], "tried") for colour in WEAK}
    alike = {c: sum(bool(study.failures(c, name)) for name in study.official(c)) for c in WEAK}

    page.claim(
        "Each has chips that then cost wins, but so do some official books of its colour",
        *(bool(study.failures(colour)) and alike[colour] > 0 for colour in WEAK),
    )
    page.claim(
        "A keen buyer who picks the moment gains little or loses",
        highest(gains.values()).value < POINT,
    )

    header = ["Book", "Chips that cost wins", "Official books with such chips", "Keen buyer's gain"]
    rows = [
        [
            colour.capitalize(),
            ", ".join(study.failures(colour)).replace("_", " "),
            f"{alike[colour]} of {len(study.official(colour))}",
            points(gains[colour]),
        ]
        for colour in WEAK
    ]
    return f"""
## Are the weak three too dear?

A bot may shun a chip from habit, so we made it buy these books' chips at random moments. Each has
chips that then cost wins, but so do some official books of its colour. A keen buyer who picks the
moment gains little or loses.

{table(header, rows)}

{lower_prices(page, study, keen)}
"""


def lower_prices(page: Page, study: Measured, printed: dict[str, Case]) -> str:
    fresh = page.run("pumpkin-prices", seed=FRESH_SEED)
    columns = "cheaper", "cheaper, 32 pumpkins", "cheaper, two players"
    mended = {c: [worth_in(fresh[f"{c}, {column}"]) for column in columns] for c in WEAK}
    adapted = {colour: study.worths[colour]["cheaper"] for colour in WEAK}
    bargain = worth_in(fresh["blue, much cheaper"])

    page.claim(
        "lower one price in each",
        *(worth.low > 0 for worths in mended.values() for worth in worths),
        *(w.value > POINT and not above(w, study.best_official()) for w in adapted.values()),
    )
    page.claim("would be a bargain", above(bargain, highest(map(study.new, COLOURS))))

    header = ["Book", "Printed", "Try", "Worth", "Usual buyers", "32 pumpkins", "Two players"]
    rows = [
        [
            colour.capitalize(),
            price(printed[colour], colour),
            f"**{price(fresh[f'{colour}, cheaper'], colour)}**",
            *map(points, [adapted[colour], *worths]),
        ]
        for colour, worths in mended.items()
    ]
    return f"""
If you want them to matter more, lower one price in each. The first worth is among buyers who
adapted to the price. The other three are fresh games among our usual buyers.

{table(header, rows)}

At 14, the blue 4 would be a bargain, and its book worth {points(bargain)}.
"""


def other_settings(page: Page, study: Measured) -> str:
    yellow = study.settings["yellow"]
    shortage = yellow[TOGETHER] - yellow[ENDLESS]
    together = {colour: study.settings[colour][TOGETHER] for colour in COLOURS}
    purple, expanded = together.pop("purple"), study.settings["purple"]["32 pumpkins"]

    page.claim(
        "Yellow needs no mend among random books, though it is weak beside Set 1",
        study.new("yellow").low > POINT,
        yellow["beside Set 1"].value < POINT,
    )
    page.claim(
        "of that comes from the box's 20 pumpkins running out",
        shortage.low > POINT / 2,
        abs((yellow[ENDLESS] - study.new("yellow")).value) < POINT,
    )
    page.claim("Purple grows with the supply", above(expanded, study.new("purple")))
    page.claim("it is by far the best buy", above(purple, highest(together.values()) + POINT))

    groups = {
        words: {colour.capitalize(): study.settings[colour][name] for colour in COLOURS}
        for name, words in SETTINGS.items()
    }
    title = "What each pumpkin book is worth in other settings"
    chart = charts.forest(title, frames(groups, 100), LOST, line=(0, "no loss"), share=False)
    return f"""
## Other settings

Yellow needs no mend among random books, though it is weak beside Set 1, at
{points(yellow["beside Set 1"])}. With all seven of your books it is worth
{points(yellow[TOGETHER])}, but {points(shortage)} of that comes from the box's 20 pumpkins running
out.

Purple grows with the supply: it is worth {points(expanded)} with the 32 pumpkins of The Herb
Witches. Among all seven it is by far the best buy, at {points(purple)}.

{page.figure("settings", chart)}
"""


def readings(page: Page, study: Measured) -> str:
    purple, yellow = study.worths["purple"], study.worths["yellow"]
    black = study.worths["black"]["black_needs_both=false"]
    gaps = yellow["yellow_closes_gaps=true"]
    uses, spares = (
        yellow[f"yellow_uses_up_red={holds}, red_book=pumpkin"] for holds in ("true", "false")
    )
    unmoved = [
        worth - study.new(colour)
        for colour in ("red", "blue")
        for name, worth in study.worths[colour].items()
        if "=" in name
    ]

    page.claim(
        "Three books lose most of their worth if you meant something else",
        *(purple[name].value < study.new("purple").value / 2 for name in PURPLE),
        black.value < study.new("black").value / 2,
        gaps.value < study.new("yellow").value / 2,
    )
    page.claim(
        "matter little", *(abs(change.value) < POINT for change in [*unmoved, spares - uses])
    )

    others = "; ".join(f"{points(purple[name])} if {words}" for name, words in PURPLE.items())
    return f"""
## Say what you mean

Three books lose most of their worth if you meant something else.

- **Purple.** We count the spaces under the furthest pumpkins. It is worth {others}.
- **Black.** It is worth {points(black)} if a pot that lacks a black or a pumpkin can win a ruby.
- **Yellow.** It is worth {points(gaps)} if the gaps behind moved pumpkins close.

[Our other readings](../../docs/games/quacks.md#rules), such as that a moved pumpkin uses up red's
bonus, matter little.
"""


def limits(page: Page, study: Measured) -> str:
    least = lowest(worth_to_a_tuned_bot(page, study, colour) for colour in GOOD)
    learners = page.run("quacks", bots="learned", rules={"books": "pumpkin"}, games=48)[()]
    page.claim("still lost at least", least.low > POINT / 2)
    page.claim("found no better play", not learners.has_learned)
    return f"""
## What it rests on

Our bots rate chips by numbers of our own. For each book and reading we seated the best of several
keener and warier buyers, but the other settings have our usual ones. Bots tuned afresh to
do without red, purple, black or yellow still lost at least {points(least)} points. A bot that
learns found no better play with your books, which is only weak evidence. A cleverer player may find
uses that ours miss.
"""


def worth_to_a_tuned_bot(page: Page, study: Measured, colour: str) -> Estimate:
    """Tune how a bot that may not buy the colour rates the rest, and measure it on fresh games."""
    rules = {"books": "random", f"{colour}_book": "pumpkin"}
    start, buyer = f"default:never=buy_{colour},worths=without_{colour}", study.buyers[colour]
    vary = [f"{other}=-0.6..0.6" for other in ("orange", *GOOD) if other != colour]
    tuned = page.tune(
        "quacks", bots=[start, buyer], rules=rules, vary=vary, games=16_000, trials=40
    )
    options = {"rules": rules, "games": 50_000, "seed": FRESH_SEED, "trace": 0}
    return worth_in(page.run("quacks", bots=[f"without={tuned}", buyer], **options)[()])


def worth_in(case: Case, bot: str = "without") -> Estimate:
    """Give what the bot loses of its fair share of wins."""
    return 1 / case.experiment.players - case.bot(bot)


def price(case: Case, colour: str) -> str:
    rows = (row for row in case.rule("prices") if row["name"].endswith("_pumpkin"))
    return "/".join(str(row["coins"]) for row in rows if row["name"].startswith(colour))
