"""Simulated providers whose true performance is known."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit


def write(folder: Path) -> None:
    random = np.random.default_rng(2014)
    ids = [f"DEMO-{number:03}" for number in range(1, 201)]
    denominator = random.integers(5, 200, len(ids))
    numerator = random.binomial(denominator, expit(random.normal(1.5, 0.7, len(ids))))
    measures = {
        "measure_id": "demo_timely_care",
        "numerator": numerator,
        "denominator": denominator,
    }
    pd.DataFrame({"provider_id": ids} | measures).to_csv(
        folder / "provider_measures.csv", index=False
    )
    (folder / "measures.csv").write_text("measure_id,direction\ndemo_timely_care,higher\n")
