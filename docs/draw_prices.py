"""Make the README's picture, which is the opening of a report on the cards in `notebooks/`."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import sim

ROOT = Path(__file__).resolve().parent.parent
GAME = ROOT / "results/picture/town.py"
# The first two answers go beside the chart, so that the picture fits on the README's first screen.
LAYOUT = """
body { max-width: none; }
.answers { grid-template: auto 1fr auto / 6fr 5fr; gap: .5rem; padding: .5rem; margin: 0; }
.answers > .pictured { display: contents; }
.answers .words { background: #f3f7fa; border-radius: .4rem; }
.pictured > .words { padding: .7rem .9rem; }
.pictured figure { grid-area: 1 / 2 / 3; padding: 0; }
.pictured p:nth-of-type(n + 4), .answers > :nth-child(2) p:last-child { display: none; }
.answers > div:nth-child(n + 3), .trust, .save { display: none; }
.answers::after {
  content: "The cards and the rules are stand-ins that we invented. Intervals are 95%.";
  grid-column: 1 / -1; background: #fff5df; border-left: 4px solid #e69f00; padding: .2rem .7rem;
}
"""


def main() -> None:
    GAME.unlink(missing_ok=True)
    sim.new("game", "town", cards=ROOT / "notebooks/cards.csv", out=GAME)
    report = sim.worth(GAME, price="cards.cost", games=3000).report()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        page = browser.new_page(viewport={"width": 1080, "height": 800}, device_scale_factor=1.5)
        page.goto(report.resolve().as_uri())
        page.add_style_tag(content=LAYOUT)
        page.locator(".answers").screenshot(path=ROOT / "docs/prices.png")


if __name__ == "__main__":
    main()
