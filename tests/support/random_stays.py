"""Untidy random stays, and two scores of a user's own."""

import random
from datetime import datetime

from support.early_warning import HOUR, Stay

START = datetime(2024, 1, 1)
OWN_BANDS = """
    score_id,sign,minimum,maximum,points
    qSOFA,respiratory_rate,,21,0
    qSOFA,respiratory_rate,22,,1
    qSOFA,gcs,14,15,0
    qSOFA,gcs,3,13,1
    o'wn,heart_rate,,59,-2
    o'wn,heart_rate,60,,5
"""


def random_row(chance):
    temperature = chance.choice([("c", 34, 40), ("f", 93, 104)])
    signs = {
        "respiratory_rate": chance.randint(0, 60) / 2,
        "spo2": chance.randint(82, 101),
        "on_oxygen": chance.random() < 0.3,
        "systolic_bp": round(chance.gauss(125, 35), 1),
        "heart_rate": chance.randint(70, 280) / 2,
        f"temperature_{temperature[0]}": round(chance.uniform(*temperature[1:]), 2),
        "gcs_eye": chance.choice([4, 4, 4, 2]),
        "gcs_verbal": chance.choice([5, 5, 4, 1]),
        "gcs_motor": chance.choice([6, 6, 6, 3]),
    }
    rare = {
        "spo2_scale": chance.randint(1, 2),
        "consciousness": chance.choice("AAAACVPU"),
        "gcs": chance.randint(7, 15),
    }
    share = chance.choice([0.1, 0.5, 0.9])
    row = {name: value for name, value in signs.items() if chance.random() < share}
    return row | {name: value for name, value in rare.items() if chance.random() < 0.15}


def random_stay(chance, number):
    """Times fall on half hours, so that ties and exact limits are common."""
    admitted = START + chance.randint(0, 400) * HOUR / 2
    length = chance.randint(0, 140)

    def times(most):
        count = chance.randint(0, most)
        return [admitted + chance.randint(-2, length + 2) * HOUR / 2 for _ in range(count)]

    return Stay(
        f"s{number}",
        admitted,
        None if chance.random() < 0.2 else admitted + length * HOUR / 2,
        chance.choice(["a", "b", None]),
        [(time, chance.choice(["Arrest", "icu", "fall"])) for time in times(2)],
        [(time, random_row(chance)) for time in times(40)],
        [(time, "smooth", chance.gauss(0, 1)) for time in sorted(set(times(15)))]
        + [(time, "whole", chance.randint(-3, 9)) for time in sorted(set(times(15)))],
    )


def random_stays():
    chance = random.Random(5)
    stays = [random_stay(chance, number) for number in range(150)]
    mistyped = (datetime(2042, 1, 1), {"heart_rate": 80})
    return [*stays, Stay("mistyped", START, None, vitals=[(START, {"spo2": 90}), mistyped])]
