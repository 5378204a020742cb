"""Random tables, each saved in a random way, read back the same and fully accounted for."""

import csv
import gzip
import io
import random
from datetime import date, timedelta

import pandas as pd
import pyreadstat
import pytest

from support.files import workbook, zipped
from support.intake import read_files

COLUMNS = [
    *("case_id", "procedure_code", "procedure_description"),
    *("work_rvu", "operation_date", "mortality"),
]
WORDS = ["hernia", "Crohn's", "côlon", "Süd", '5"', '"open"', "a,b", "c; d", "e|f", "g\th", "i\nj"]
DATES = ["%Y-%m-%d", "%m/%d/%Y", "%d/%m/%y", "%d.%m.%Y", "%Y%m%d", "%d-%b-%y", "%B %d, %Y"]
TABLE_COUNT = 60


def random_rows(rng, name):
    def maybe(value):
        return value if rng.random() < 0.8 else None

    # The first row settles the date order and the decimal mark, as any real file's rows do.
    return [(f"{name} first", "00100", "first", 0.5, date(2024, 12, 31), True)] + [
        (
            f"{name}-{number}",
            rng.choice(["00100", "0042T", "44140", "45.10"]),
            maybe(" ".join(rng.choices(WORDS, k=rng.randint(1, 3)))),
            maybe(round(rng.uniform(0, 10 ** rng.randint(1, 5)), rng.randint(0, 3))),
            maybe(date(2000, 1, 1) + timedelta(rng.randrange(11_000))),
            maybe(rng.random() < 0.5),
        )
        for number in range(rng.randint(0, 15))
    ]


def as_text(rng, frame):
    marks = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'."]))
    grouping, pattern = rng.choice(["", ","]), rng.choice(DATES)
    words = rng.choice([("0", "1"), ("No", "Yes"), ("FALSE", "TRUE"), ("n", "y")])
    spellers = {
        "work_rvu": lambda value: f"{value:{grouping}}".translate(marks),
        "operation_date": lambda value: value.strftime(pattern),
        "mortality": lambda value: words[value],
    }
    blank = rng.choice(["", "NULL", "Not Available"])
    rows = [
        [blank if pd.isna(cell) else spellers.get(name, str)(cell) for name, cell in row.items()]
        for row in frame.to_dict("records")
    ]
    for _ in range(rng.randint(0, 2)):
        rows.insert(rng.randint(0, len(rows)), rng.choice([[], [""] * len(COLUMNS)]))
    spell = rng.choice([str, str.upper, lambda name: name.replace("_", " ").title()])
    title = rng.choice([[], [["Cases, 2024"], []], [["Run by", "analytics"]]])
    csv.writer(
        text := io.StringIO(),
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([*title, map(spell, frame), *rows])
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def saved(rng, rows, scratch):
    """A suffix, and the rows in a file of that kind."""
    frame = pd.DataFrame(rng.sample(rows, len(rows)), columns=COLUMNS)
    frame = frame[rng.sample(COLUMNS, len(COLUMNS))]
    match suffix := rng.choice([".csv", ".csv", ".txt", ".xlsx", ".parquet", ".xpt"]):
        case ".xlsx":
            corner = {"startrow": rng.randint(0, 3), "startcol": rng.randint(0, 3)}
            content = workbook({"Data": frame}, **corner)
        case ".parquet":
            content = frame.to_parquet()
        case ".xpt":
            frame = frame.astype({"mortality": float})
            pyreadstat.write_xport(frame, scratch / "saved.xpt", file_format_version=8)
            content = (scratch / "saved.xpt").read_bytes()
        case _:
            content = as_text(rng, frame)
    packed = [(f"{suffix}.gz", gzip.compress(content)), (".zip", zipped({f"a{suffix}": content}))]
    return rng.choice([*packed, *[(suffix, content)] * 4])


@pytest.mark.parametrize("seed", [0])
def test_any_table_saved_in_any_way_reads_back_the_same(tmp_path, seed):
    rng = random.Random(seed)
    tables = {f"t{number}": random_rows(rng, f"t{number}") for number in range(TABLE_COUNT)}
    files = {}
    for name, rows in tables.items():
        suffix, content = saved(rng, rows, tmp_path)
        files[f"surgical_cases/{name}{suffix}"] = content
    intake = read_files(tmp_path, files)
    expected = sorted(row for rows in tables.values() for row in rows)
    assert intake.kept("surgical_cases", ", ".join(COLUMNS)) == expected
    assert intake.issues("surgical_cases") == {}
    assert intake.rows("select sum(read_count) from intake.file_counts") == [(len(expected),)]
