"""What a game hides from a seat, in words, for `verify` and the report."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from sim.kernel import cache, hooks
from sim.kernel.checking.hidden import Hidden, hidden_in
from sim.kernel.game import Game
from sim.kernel.linking import code_hash
from sim.kernel.match import code_of
from sim.runs.catalog import is_shipped_game
from sim.runs.manifest import HiddenSheet

MOST_NAMED = 12


def hidden_sheet(game: Game, rules: Any) -> HiddenSheet | None:
    """None where the game fails, which its check will go on to tell."""
    if game.redeal is None and is_shipped_game(game):
        return HiddenSheet(fields=[], orders=[], left_in_order=[])
    code = code_of(game, []) + code_hash(hooks.redeal, hooks.parts_of(game))
    digest = hashlib.sha256(code.encode() + rules.tobytes()).hexdigest()
    if stored := cache.read(key := f"hidden-{digest[:24]}"):
        return HiddenSheet(**Hidden(*json.loads(stored))._asdict())
    with suppress(Exception, SystemExit):
        hidden = hidden_in(game, rules)
        with cache.lock(key):
            cache.write(key, json.dumps(hidden).encode())
        return HiddenSheet(**hidden._asdict())
    return None


def hidden_in_words(hidden: HiddenSheet) -> str:
    unseen = [*hidden.fields, *(f"the order of {path}" for path in hidden.orders)]
    return f"A seat cannot see {some_of(unseen)}." if unseen else "Nothing is hidden from any seat."


def open_piles_in_words(hidden: HiddenSheet) -> list[str]:
    return [
        f"{path} is shuffled, but redeal leaves it in order, so a bot could read it. Unless it "
        "lies face up, give it to shuffle_together in redeal."
        for path in hidden.left_in_order
    ]


def some_of(names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
    *first, last = [*names[:MOST_NAMED], *more]
    return f"{', '.join(first)} or {last}" if first else last
