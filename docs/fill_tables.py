"""Fill the tables of each game's page from the code: `make docs`.

A page has `<!-- rules -->`, `<!-- bots -->` and `<!-- experiments -->`, each closed by
`<!-- end -->`. What lies between them is replaced.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from tabulate import tabulate

from sim.config.game_info import game_info_of
from sim.config.parse import value_of
from sim.config.scaffold import ready_questions
from sim.config.schema import GameInfo, SettingInfo
from sim.plugins.registry import installed_games

PAGES = Path(__file__).parent / "games"
KINDS = {"printed": "printed", "ruling": "ruling", "stand-in": "**stand-in**"}


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Write a Markdown table. Its padding is removed, so that one edit changes one line."""
    cells = [[" ".join(cell.replace("|", r"\|").split()) for cell in row] for row in rows]
    text = tabulate(cells, header, "github", disable_numparse=True)
    return re.sub(r"(?<=\|)-+(?=\|)", " --- ", re.sub(" +", " ", text))


def rule_row(rule: SettingInfo, kind: str) -> list[str]:
    default, meaning = value_of(rule.default), rule.help
    choices = rule.allowed.removesuffix(", for each seat").split(" or ")
    if default in choices:
        others = [f"`{choice}`" for choice in choices if choice != default]
        meaning += f". Other values: {', '.join(others)}" * (default not in ("true", "false"))
        default = f"`{default}`"
    each = " for each seat" * rule.allowed.endswith("for each seat")
    return [f"`{rule.name}`", default + each, KINDS[kind], meaning]


def rules(info: GameInfo) -> str:
    rows = [rule_row(rule, kind) for kind in KINDS for rule in info.rules if rule.origin == kind]
    text = table(["Rule", "Default", "Kind", "Meaning"], rows)
    if info.rulings:
        text += "\n\nThese rulings have no switch:\n\n"
        text += table(["Point", "Our ruling"], map(list, info.rulings.items()))
    return text


def bots(info: GameInfo) -> str:
    own = (bot for bot in info.bots if bot.name not in ("mcts", "random"))
    return table(["Bot", "How it plays"], ([f"`{bot.name}`", bot.about] for bot in own))


def experiments(info: GameInfo) -> str:
    questions = ready_questions(info.name).items()
    return table(["Experiment", "Question"], ([f"`{name}`", text] for name, text in questions))


def filled(text: str, game: str) -> str:
    info = game_info_of(installed_games()[game])
    for fill in (rules, bots, experiments):
        start, end = f"<!-- {fill.__name__} -->", "<!-- end -->"
        if not (block := re.search(f"{start}(?:(?!<!--).)*{end}", text, re.DOTALL)):
            raise ValueError(f"docs/games/{game}.md needs the lines {start} and {end}")
        text = text.replace(block[0], f"{start}\n{fill(info)}\n\n{end}")
    return text


if __name__ == "__main__":
    for game in installed_games():
        page = PAGES / f"{game}.md"
        page.write_text(filled(page.read_text("utf-8"), game), "utf-8")
