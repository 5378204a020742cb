"""However a table is saved, intake reads the same rows, or says why it cannot."""

import gzip
import io
import tarfile
from datetime import date
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from support.files import workbook, zipped
from support.intake import read_files
from support.reference import ROOT

CLEAN = """\
provider_id,measure_id,numerator,denominator,period_start,period_end
010001,SEP_1,1200,2400,2024-01-02,2024-12-31
Hôpital Süd,SEP_1,0,12,2024-01-02,2024-12-31
"""
ROWS = [
    ("010001", "SEP_1", 2400, 1200, None, date(2024, 1, 2), date(2024, 12, 31)),
    ("Hôpital Süd", "SEP_1", 12, 0, None, date(2024, 1, 2), date(2024, 12, 31)),
]
TOP, FIRST, SECOND = CLEAN.splitlines(keepends=True)
HEADER = "provider_id,measure_id,numerator,denominator\n"


def frame():
    table = pd.read_csv(io.StringIO(CLEAN), dtype={"provider_id": str})
    return table.assign(**{c: pd.to_datetime(table[c]) for c in ("period_start", "period_end")})


def edited(change):
    """The table in a workbook that `change` is given the sheet of."""
    book = openpyxl.load_workbook(io.BytesIO(workbook({"Data": frame()})))
    change(book.active)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def with_a_chart_sheet(sheet):
    sheet.parent.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())


def tarred(text):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("a.csv")
        member.size = len(text.encode())
        archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def read_side_by_side(tmp_path_factory, forms):
    """One folder that holds every form, each in a file named after it."""
    files = {f"provider_measures/{name}{form[0]}": form[1] for name, form in forms.items()}
    return read_files(tmp_path_factory.mktemp("forms"), files)


def with_dates(start, end):
    return CLEAN.replace("2024-01-02", start).replace("2024-12-31", end)


SAVED_AS = {
    "clean": (".csv", CLEAN),
    "semicolons": (".csv", CLEAN.replace(",", ";").replace("2400", "2.400")),
    "tabs": (".TXT", CLEAN.replace(",", "\t")),
    "pipes": (".txt", CLEAN.replace(",", "|")),
    "windows line ends": (".csv", CLEAN.replace("\n", "\r\n")),
    "old mac line ends": (".csv", CLEAN.replace("\n", "\r")),
    "no last line end": (".csv", CLEAN.rstrip()),
    "byte order mark": (".csv", CLEAN.encode("utf-8-sig")),
    "utf-16": (".csv", CLEAN.encode("utf-16")),
    "windows-1252": (".csv", CLEAN.encode("cp1252")),
    "title": (".csv", "Quality report, 2024\nRun by:,analytics,,,,\n\n" + CLEAN),
    "empty rows": (".csv", CLEAN.replace("\n", "\n\n,,,,,\n  \n")),
    "footnote and total": (".csv", CLEAN + "Total,,1200,2412,,\nSource: registry, 2024\n"),
    "padded footnote": (".csv", CLEAN + "Source: the registry,,,,,\n"),
    "non-breaking space and padding": (".csv", CLEAN.replace(" Süd", "\u00a0Süd\0\0")),
    "spaces": (".csv", CLEAN.replace(",", " , ")),
    "other header spelling": (".csv", CLEAN.replace("_id", " ID").replace("numer", "NUMER")),
    "other measure spelling": (".csv", CLEAN.replace("SEP_1", "sep-1")),
    "thousands": (".csv", CLEAN.replace("1200,2400", '"1,200","2,400"')),
    "floats": (".csv", CLEAN.replace("1200,2400", "1200.0,2.4e3")),
    "month first": (".csv", with_dates("1/2/2024", "12/31/24")),
    "day first": (".csv", with_dates("02/01/2024", "31/12/2024")),
    "dotted dates": (".csv", with_dates("2.1.2024", "31.12.2024")),
    "month names": (".csv", with_dates("02JAN2024", '"December 31st, 2024"')),
    "compact dates": (".csv", with_dates("20240102", "31-Dec-24")),
    "dates with times": (
        ".csv",
        with_dates("2024-01-02T00:00:00Z", "12/31/2024 11:59 PM").replace(
            "12/31/2024", "2024/12/31"
        ),
    ),
    "excel day numbers": (".csv", with_dates("45293", "45657")),
    "dots with the month first": (".csv", with_dates("01.02.2024", "12.31.2024")),
    "quotes after spaces": (".csv", CLEAN.replace(",", ", ").replace("SEP_1", '"SEP_1"')),
    "separate accents": (".csv", CLEAN.replace("ô", "o\u0302")),
    "an id kept as text for excel": (".csv", CLEAN.replace("010001", '="010001"')),
    "units in the header": (".csv", CLEAN.replace("numerator", "Numerator (n)")),
    "files joined end to end": (".csv", TOP + FIRST + "\ufeff" + TOP.upper() + SECOND),
    "a total in another column": (
        ".csv",
        frame().assign(region=None).iloc[:, ::-1].to_csv(index=False) + "Total,,,2412,1200,,\n",
    ),
    "a total under another name": (
        ".csv",
        CLEAN + "All sites,SEP_1,1200,2412,2024-01-02,2024-12-31\n",
    ),
    "xlsx with merged cells": (".xlsx", edited(lambda sheet: sheet.merge_cells("E2:E3"))),
    "xlsx with a chart sheet": (".xlsx", edited(with_a_chart_sheet)),
    "gzip": (".csv.gz", gzip.compress(CLEAN.encode())),
    "zip": (".zip", zipped({"a.csv": CLEAN, "readme.txt": "Hello", "__MACOSX/._a.csv": "x"})),
    "parquet": (".parquet", frame().to_parquet()),
    "xlsx": (".xlsx", workbook({"Data": frame()})),
    "xlsx with a cover": (
        ".xlsx",
        workbook({"About": pd.DataFrame({"Notes": ["a"]}), "Data": frame()}, startrow=2),
    ),
    "xlsx in two sheets": (".xlsx", workbook({"A": frame()[:1], "B": frame()[1:]})),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return read_side_by_side(tmp_path_factory, SAVED_AS)


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_reads_the_same(saved, form):
    assert saved.kept("provider_measures") == ROWS
    rows = saved.rows(f"""
        select provider_id, measure_id, denominator, numerator, percent, period_start, period_end
        from intake.provider_measures
        where starts_with(_file, 'provider_measures/{form}.')
            and coalesce(_rule, '') not in ('note_row', 'total_row', 'repeated_header')
        order by all
    """)
    assert rows == ROWS


def test_sas_numbers_become_ids_and_counts(tmp_path):
    table = frame().assign(provider_id=[10001.0, 20002.0])
    pyreadstat.write_xport(table, tmp_path / "saved.xpt", file_format_version=8)
    intake = read_files(tmp_path, {"provider_measures.xpt": (tmp_path / "saved.xpt").read_bytes()})
    assert intake.kept("provider_measures") == [("10001", *ROWS[0][1:]), ("20002", *ROWS[1][1:])]


def test_a_file_that_sas_wrote_is_read_whole(tmp_path):
    """Of Fisher's 150 irises, two have the same measurements. The mean sepal is 5.843 cm."""
    mapping = """
        procedures:
          files: "*.sas7bdat"
          columns:
            procedure_code: concat_ws(' ', sepal_length, sepal_width, petal_length, petal_width)
            procedure_description: species
            work_rvu: sepal_length
        """
    content = gzip.decompress((ROOT / "tests/fixtures/iris.sas7bdat.gz").read_bytes())
    intake = read_files(tmp_path, {"iris.sas7bdat": content, "mapping.yml": mapping})
    assert intake.issues("procedures") == {("skipped", "exact_duplicate"): 1}
    assert intake.rows(
        "select count(*), count(distinct procedure_description), round(avg(work_rvu), 3) "
        "from intake.procedures"
    ) == [(150, 3, 5.843)]


def test_a_sas_transport_file_that_was_cut_off_is_refused(tmp_path):
    pyreadstat.write_xport(pd.concat([frame()] * 9), tmp_path / "saved.xpt", file_format_version=8)
    files = {"provider_measures.xpt": (tmp_path / "saved.xpt").read_bytes()[:-150]}
    assert "damaged" in read_files(tmp_path, files).problems


def test_excel_errors_and_formulas_with_no_value_are_unreadable_not_blank(tmp_path):
    def spoil(sheet):
        sheet["C2"], sheet["C3"] = "#DIV/0!", "=6*2"

    intake = read_files(tmp_path, {"provider_measures.xlsx": edited(spoil)})
    assert intake.issues("provider_measures") == {("rejected", "unreadable"): 2}


def test_sheets_named_after_feeds_and_clutter_in_an_awkward_folder(tmp_path):
    names = pd.DataFrame({"provider_id": ["010001"], "provider_name": ["North"]})
    seed = pd.DataFrame({"measure_id": ["falls"], "direction": ["lower"]})
    files = {
        "export.xlsx": workbook({"Providers": names, "Provider measures": frame()}),
        "measures.xlsx": workbook({"About": pd.DataFrame({"Notes": ["a"]}), "Data": seed}),
    } | dict.fromkeys(["~$measures.xlsx", "~$providers.xlsx", ".DS_Store", ".~lock.a.csv#"], b"\1")
    (folder := tmp_path / "Zoë's [2024] data").mkdir()
    intake = read_files(folder, files)
    assert intake.kept("provider_measures") == ROWS
    assert intake.kept("providers", "provider_name") == [("North",)]
    assert ("falls",) in intake.kept("measures", "measure_id")


def test_ids_stay_as_written(tmp_path):
    ids = ["0042T", "00100", "010001", "10001", "1e5", "NA"]
    text = HEADER + "".join(f"{name},SEP_1,1,2\n" for name in ids)
    intake = read_files(tmp_path, {"provider_measures.csv": text})
    assert intake.kept("provider_measures", "provider_id") == [(name,) for name in sorted(ids)]


def test_late_values_are_read_as_written(tmp_path):
    early = "".join(f"p{number},SEP_1,37,1000\n" for number in range(25_000))
    late = 'x,SEP_1,38.6,1000\ny,SEP_1,Not Available,1000\n"z, the last",SEP_1,5,1000\n'
    text = "provider_id,measure_id,percent,denominator\n" + early + late
    intake = read_files(tmp_path, {"provider_measures.csv": text})
    assert intake.kept("provider_measures", "provider_id, percent::double")[-3:] == [
        ("p9999", 37),
        ("x", 38.6),
        ("z, the last", 5),
    ]
    assert intake.issues("provider_measures") == {("skipped", "not_available"): 1}


def test_rejected_rows_keep_their_line_numbers(tmp_path):
    text = f'Title\n{HEADER}"two\nlines",SEP_1,1,2\n\na,SEP_1,1\nb,SEP_1,3,2\nc,SEP_1,1,2,3\n'
    intake = read_files(tmp_path, {"provider_measures.csv": text})
    assert intake.rows("select _line, _rule from intake.provider_measures order by _line") == [
        (3, None),
        (6, "wrong_number_of_cells"),
        (7, "numerator_over_denominator"),
        (8, "wrong_number_of_cells"),
    ]


def test_a_header_alone_is_an_empty_feed(tmp_path):
    intake = read_files(tmp_path, {"provider_measures.csv": HEADER})
    assert intake.kept("provider_measures") == []
    assert intake.rows("select read_count from intake.file_counts") == [(0,)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("72,5|1.234", [(72.5, 1234)]),
        ("72.5|1,234", [(72.5, 1234)]),
        ("72,5 %|1 234", [(72.5, 1234)]),
        ("0,85%|12", [(0.85, 12)]),
    ],
)
def test_a_file_shows_its_own_decimal_mark(tmp_path, cells, expected):
    text = f"provider_id;measure_id;percent;denominator\na;SEP_1;{cells.replace('|', ';')}\n"
    intake = read_files(tmp_path, {"provider_measures.csv": text})
    assert intake.kept("provider_measures", "percent::double, denominator") == expected


UNUSABLE = {
    "unclosed quote": (".csv", HEADER + 'a,SEP_1,1,2\n"b,SEP_1,1,2\nc,SEP_1,1,2\n', "line 3"),
    "quotes that pair up wrongly": (".csv", HEADER + '"a,SEP_1,1,2\n"b",SEP_1,1,2\n', "line 2"),
    "missing column": (".csv", "provider_id,measure_id,denominator\n", "numerator or percent"),
    "repeated column": (".csv", HEADER.replace("\n", ",Numerator\n"), "more than one column"),
    "empty": (".csv", "", "no column provider_id"),
    "day or month": (".csv", with_dates("01/02/2024", "03/04/2024"), "date_order"),
    "both date orders": (
        ".csv",
        with_dates("01/02/2024", "31/12/2024") + "c,SEP_1,1,2,,12/31/2024",
        "date_order",
    ),
    "decimals or thousands": (
        ".csv",
        "provider_id;measure_id;percent;denominator\na;SEP_1;1,234;9\n",
        "decimal_mark",
    ),
    "decimals or thousands between tabs": (
        ".txt",
        "provider_id\tmeasure_id\tpercent\tdenominator\na\tSEP_1\t7,125\t9\n",
        "decimal_mark",
    ),
    "a second table in another order": (
        ".csv",
        HEADER + "a,SEP_1,1,2\nprovider_id,measure_id,denominator,numerator\nb,SEP_1,4,3\n",
        "line 3 starts a second table",
    ),
    "a second table with more names": (
        ".csv",
        CLEAN.replace("period_end", "notes") + CLEAN,
        "line 4 starts a second table",
    ),
    "a header sorted among the rows": (".csv", FIRST + SECOND + TOP + FIRST, "above its header"),
    "a sheet that goes on with no header": (
        ".xlsx",
        workbook({"A": frame(), "B": frame().set_axis(["c", "SEP_1", 1, 2, 3, 4], axis=1)}),
        "no column provider_id",
    ),
    "a count headed as a percent": (".csv", CLEAN.replace("rator,", "rator %,"), "a count"),
    "lists in cells": (".parquet", frame().assign(numerator=[[1], [2]]).to_parquet(), "lists"),
    "utf-16 with no mark": (".csv", CLEAN.encode("utf-16-le"), "no byte order mark"),
    "two encodings": (".csv", CLEAN.encode() + SECOND.encode("cp1252"), "line 3 is in UTF-8"),
    "tar": (".tar.gz", tarred(CLEAN), "tar archive"),
    "cut-off gzip": (".csv.gz", gzip.compress(CLEAN.encode())[:-20], "damaged"),
    "cut-off zip": (".zip", zipped({"a.csv": CLEAN})[:-30], "damaged"),
    "text called xlsx": (".xlsx", CLEAN, "damaged"),
    "text called parquet": (".parquet", CLEAN, "damaged"),
    "text called sas": (".sas7bdat", CLEAN, "damaged"),
}


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    return read_side_by_side(tmp_path_factory, UNUSABLE).problems.splitlines()


@pytest.mark.parametrize("form", UNUSABLE)
def test_an_unusable_file_is_named_with_the_cause(problems, form):
    suffix, _, cause = UNUSABLE[form]
    [problem] = [line for line in problems if line.startswith(f"provider_measures/{form}{suffix}")]
    assert cause in problem


@pytest.mark.parametrize(("top", "left"), [(0, 0), (3, 2)])
def test_excel_formats_give_a_percent_its_scale_and_an_id_its_zero(tmp_path, top, left):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(top, left, ["provider_id", "measure_id", "percent", "denominator"])
        for row, (percent, code) in enumerate([(0.85, 9), (0.0085, "0.00%"), (7, '0"%"')], 1):
            sheet.write(top + row, left, row, book.add_format({"num_format": "000000"}))
            sheet.write(top + row, left + 1, "SEP_1")
            sheet.write(top + row, left + 2, percent, book.add_format({"num_format": code}))
            sheet.write(top + row, left + 3, 2000)
        sheet.write_formula(9, 0, '=""', None, "")
    intake = read_files(tmp_path, {"provider_measures.xlsx": buffer.getvalue()})
    assert intake.kept("provider_measures", "provider_id, percent::double") == [
        ("000001", 85),
        ("000002", 0.85),
        ("000003", 7),
    ]


def test_a_file_that_changes_while_the_folder_is_read_stops_the_build(tmp_path, monkeypatch):
    read_bytes = Path.read_bytes

    def read_then_grow(path):
        content = read_bytes(path)
        if path.name == "provider_measures.csv":
            path.write_bytes(content + b"c,SEP_1,1,2,,\n")
        return content

    monkeypatch.setattr(Path, "read_bytes", read_then_grow)
    problems = read_files(tmp_path, {"provider_measures.csv": CLEAN}).problems
    assert "provider_measures.csv changed while" in problems
