"""Which files a feed takes, and what a mapping can and cannot do."""

import pytest

from support.intake import read_files, read_folder
from support.reference import ROOT, shared

CLEAN = "provider_id,measure_id,numerator,denominator\n{},SEP_1,1,2\n"
EXPORT = "Site,Met,Cases,Month\na,1,10,2024-01\nb,2,20,secret\nAll sites,3,30,2024-01\n"
MAPPING = """
provider_measures:
  - files: export*.csv
    where: site <> 'All sites'
    columns:
      provider_id: '"SITE"'
      measure_id: "'SEP_1'"
      numerator: met
      denominator: {}
"""


def test_files_are_found_by_name_and_folder_and_the_rest_reported(tmp_path):
    taken = ["Provider Measures 2024.csv", "provider_measures/deep/q1.csv"]
    unused = ["archive/provider_measures.csv", "notes.pdf", "provider_measures.csv.bak", "x.csv"]
    clutter = [".DS_Store", "~$provider_measures.xlsx"]
    intake = read_files(tmp_path, {name: CLEAN.format(name) for name in taken + unused + clutter})
    assert intake.kept("provider_measures", "provider_id") == [(name,) for name in taken]
    ignored = intake.rows("select file_name from intake.issues where action = 'ignored' order by 1")
    assert ignored == [(name,) for name in unused]


def test_a_folder_with_no_feed_is_an_error(tmp_path):
    assert "No feed takes export.csv" in read_files(tmp_path, {"export.csv": EXPORT}).problems


def test_expressions_and_where(tmp_path):
    intake = read_files(
        tmp_path, {"export.csv": EXPORT, "mapping.yml": MAPPING.format("cases::int * 2")}
    )
    rows = intake.kept("provider_measures", "provider_id, numerator, denominator")
    assert rows == [("a", 1, 20), ("b", 2, 40)]
    assert intake.issues("provider_measures") == {("skipped", "left_out_by_mapping"): 1}


def test_an_expression_that_fails_rejects_its_row(tmp_path):
    mapping = MAPPING.format("cases\n      period_start: strptime(month, '%Y-%m')")
    intake = read_files(tmp_path, {"export.csv": EXPORT, "mapping.yml": mapping})
    assert intake.kept("provider_measures", "provider_id") == [("a",)]
    assert intake.issues("provider_measures")["rejected", "mapping_failed"] == 1


def test_a_query_joins_and_groups_files(tmp_path):
    files = {
        "visits/1.csv": "Ward,Met\nw1,1\nw1,0\nw2,1\n",
        "visits/2.csv": "met;ward\n1;w3\n",
        "wards.csv": "ward,site\nw1,a\nw2,a\nw3,b\n",
        "mapping.yml": """
            provider_measures:
              - tables: {visits: visits/*.csv, wards: wards.csv}
                query: |
                  select site as provider_id, 'SEP_1' as measure_id,
                    sum(met::int) as numerator, count(*) as denominator
                  from visits join wards using (ward) group by site;
        """,
    }
    intake = read_files(tmp_path, files)
    rows = intake.kept("provider_measures", "provider_id, numerator, denominator")
    assert rows == [("a", 2, 3), ("b", 1, 1)]
    assert intake.rows("select file_name, read_count from intake.file_counts") == [
        ("visits/1.csv + visits/2.csv + wards.csv", 2)
    ]


def test_a_mapping_settles_what_a_file_leaves_open(tmp_path):
    files = {
        "provider_measures.txt": "a;SEP_1;1,250;40;01/02/2024\n",
        "mapping.yml": """
            provider_measures:
              - files: provider_measures.txt
                names: [provider_id, measure_id, percent, denominator, period_start]
                date_order: dmy
                decimal_mark: ","
        """,
    }
    rows = read_files(tmp_path, files).kept(
        "provider_measures", "percent::double, period_start::text"
    )
    assert rows == [(1.25, "2024-02-01")]


def query(sql):
    return f'provider_measures:\n  - tables: {{export: export.csv}}\n    query: "{sql}"\n'


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        (MAPPING.format("'\"Patients\"'"), 'no column "Patients"'),
        (MAPPING.format("cases +"), "mapping is wrong"),
        (MAPPING.replace("denominator", "denom").format("cases"), "has no column denom"),
        (MAPPING.replace("where", "filter").format("cases"), "filter"),
        (MAPPING.format("cases") * 2, "provider_measures appears twice"),
        ("measurements: []", "measurements is not a feed"),
        ("provider_measures: [", "not valid YAML"),
        (query("select month::date from export"), "failed on a value"),
        (query("select 1; select 2"), "one SELECT"),
    ],
)
def test_a_wrong_mapping_is_explained_without_quoting_cells(tmp_path, mapping, cause):
    problems = read_files(tmp_path, {"export.csv": EXPORT, "mapping.yml": mapping}).problems
    assert cause in problems
    assert "secret" not in problems


def test_a_mapping_cannot_read_other_files(tmp_path):
    outside = tmp_path / "outside.csv"
    outside.write_text(CLEAN.format("a"))
    mapping = query(f"from read_csv('{outside}')")
    assert (
        "disabled" in read_files(tmp_path, {"export.csv": EXPORT, "mapping.yml": mapping}).problems
    )


@pytest.mark.parametrize(
    "header",
    [
        "Facility ID,Facility Name,State,Condition,Measure ID,Score,Sample,Start Date,End Date",
        "Provider ID,Hospital Name,State,Condition,Measure ID,Score,Sample,Measure Start Date,"
        "Measure End Date",
    ],
)
def test_cms_layouts_are_recognised_and_a_lost_zero_restored(tmp_path, header):
    text = f"{header}\n10001,First,AL,ED,OP-22,1,300,1/1/2016,12/31/2016\n"
    intake = read_files(tmp_path, {"downloads/any name.csv": text})
    assert intake.kept(
        "provider_measures", "provider_id, measure_id, percent, period_end::text"
    ) == [("010001", "OP_22", 1, "2016-12-31")]
    assert intake.kept("providers") == [("010001", "First", {"state": "AL"})]


@pytest.mark.parametrize(
    ("name", "line_count"),
    [("cms-2017-va", 1905), ("cms-2009-extract", 10_000), ("nhs-ae", 619), ("bugs-surgical", 12)],
)
def test_real_files_are_read_whole(tmp_path, name, line_count):
    example = ROOT / "examples" / name
    intake = read_folder(shared(f"data/{name}"), tmp_path, example if example.exists() else None)
    assert (intake.problems, intake.warnings) == ("", "")
    assert intake.rows(
        "select sum(read_count), sum(rejected_count), min(kept_count) > 0 "
        "from intake.file_counts where feed = 'provider_measures'"
    ) == [(line_count, 0, True)]
