"""How much of a result the deal decides, after Goodman, Perez-Liebana and Lucas (2025)."""

from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.intervals import z_for


def deal_share(first: Any, second: Any) -> pd.Series | None:
    """share, low and high, from each seat's result in two plays of each deal. None if none varies.

    It is the correlation of the two plays. A seat's usual edge is no part of the deal.
    """
    usual = (first + second).mean(axis=0) / 2
    first, second = first - usual, second - usual
    shared, spread = (first * second).sum(axis=1), (first**2 + second**2).sum(axis=1) / 2
    if spread.sum() < 1e-9:
        return None
    share, z = shared.sum() / spread.sum(), z_for()
    upsets = z * z * spread.max() ** 2  # Imagined, so that a few deals never look certain.
    half = z * np.sqrt(((shared - share * spread) ** 2).sum() + upsets) / spread.sum()
    return pd.Series({"share": share, "low": share - half, "high": share + half}).clip(0, 1)
