"""Draw the README's figure from the run whose JSON summary comes in on standard input."""

import json
import sys
from pathlib import Path

import sim

figure = sim.load(json.load(sys.stdin)["out"]).plot.prices()
figure.savefig(Path(__file__).with_name("prices.png"), dpi=130)
