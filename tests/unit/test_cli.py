"""The commands that need no dbt: help, `check` and `init`."""

import re
import subprocess
import sys

import pytest
import yaml

from carebench.cli import COMMANDS, main
from support.files import write_files
from support.intake import read_folder
from support.reference import shared

HEADER = "provider_id,measure_id,numerator,denominator\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in `tmp_path`, and returns its exit code and output."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as exit:
            code = exit.code
        return code, "".join(capsys.readouterr())

    return run


def test_help_imports_no_library():
    script = (
        "import sys; before = set(sys.modules); from carebench.cli import main\n"
        "try: main(['--help'])\n"
        "finally: print({name.partition('.')[0] for name in sys.modules.keys() - before}"
        " - sys.stdlib_module_names)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines()[-1] == "{'carebench'}"


@pytest.mark.parametrize("name", [module.__name__.rpartition(".")[2] for module in COMMANDS])
def test_each_command_has_help_with_an_example(run, name):
    code, output = run(name, "--help")
    assert code == 0
    assert f"examples:\n  carebench {name}" in output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["build"], "required: DATA"),
        (["build", ""], "it is empty"),
        (["build", "missing"], "missing is not a folder"),
        (["build", ".", "--vars", "{min_cel_size: 5}"], "Did you mean min_cell_size?"),
        (["check", ".", "--vars", "oops"], "write settings as"),
        (["build", "--threads", "2", "missing"], "missing is not a folder"),
        (["check", ".", "--threads", "2"], "unrecognized arguments: --threads 2"),
        (["risk", ""], "it is empty"),
        (["risk", "procedure_code=1"], "has no marts.duckdb"),
    ],
)
def test_a_wrong_command_exits_with_2(run, words, message):
    code, output = run(*words)
    assert code == 2
    assert message in output


def test_check_names_rejected_lines_and_writes_nothing(run, tmp_path):
    rows = HEADER + "a,SEP_1,1,2\nb,SEP_1,12,10\nc,SEP_1,13,10\n"
    write_files(tmp_path / "data", {"provider_measures.csv": rows})
    before = set(tmp_path.rglob("*"))
    code, output = run("check", "data")
    assert code == 3
    assert "3 read = 1 kept + 0 skipped + 2 rejected" in output
    assert "numerator over denominator: lines 3, 4" in output
    assert run("check", "data", "--vars", "{max_rejected_rate: 0.7}")[0] == 0
    assert set(tmp_path.rglob("*")) == before


def test_init_drafts_all_but_the_direction(run, tmp_path):
    data, config = shared("data/bugs-surgical"), tmp_path / "carebench-config"
    assert run("init", data)[0] == 0
    assert run("check", data, "--config", config)[0] == 3
    measures = config / "measures.csv"
    measures.write_text(measures.read_text().replace(",,", ",lower,"))
    kept = read_folder(data, tmp_path, config).kept
    assert kept("provider_measures", "count(*), sum(numerator), sum(denominator)") == [
        (12, 208, 2814)
    ]


def test_init_makes_codes_of_descriptions(run, tmp_path):
    data = shared("data/vitaldb")
    assert "Next: carebench check" in run("init", data)[1]
    intake = read_folder(data, tmp_path, tmp_path / "carebench-config")
    [(cases, codes)] = intake.kept("surgical_cases", "count(*), count(distinct procedure_code)")
    assert cases > 6000
    assert 200 < codes < 300


def test_init_asks_once_for_what_monthly_files_lack(run, tmp_path):
    data, path = shared("data/nhs-ae"), tmp_path / "carebench-config/mapping.yml"
    assert "Next: carebench init" in run("init", data)[1]
    answers = {
        "measure_id": "\"'breach'\"",
        "denominator": "'\"A&E attendances Type 1\"'",
        "numerator": "'\"Attendances over 4hrs Type 1\"'",
        "period_start": "strptime(Period, 'MSitAE-%B-%Y')",
        "period_end": "last_day(strptime(Period, 'MSitAE-%B-%Y'))",
    }
    draft = re.sub(r"# (provider_measures:|- files:|  )", r"\1", path.read_text())
    draft, count = re.subn(r"(\w+): TODO", lambda todo: f"{todo[1]}: {answers[todo[1]]}", draft)
    assert count == len(answers)
    path.write_text(draft)
    run("init", data)
    measures = path.with_name("measures.csv")
    measures.write_text(measures.read_text().replace(",,", ",lower,"))
    kept = read_folder(data, tmp_path, path.parent).kept
    assert kept("provider_measures", "count(distinct period_end)") == [(3,)]
    assert kept("provider_measures", "count(*) filter (provider_id ilike 'total%')") == [(0,)]


def test_init_leaves_what_it_cannot_guess_to_fill_in(run, tmp_path):
    files = {
        "audit.csv": "Org Code,Seen,Seen late\nR1,10,2\n",
        "provider_measures.csv": HEADER + "a,SEP_1,1,2\n",
        "notes.txt": "Jane Roe,4471\n",
    }
    _, output = run("init", write_files(tmp_path / "data", files))
    assert "provider_measures.csv: recognised as provider_measures" in output
    assert "audit.csv: could be provider_measures, but no column was found for" in output
    assert "notes.txt: not recognised" in output
    draft = (tmp_path / "carebench-config/mapping.yml").read_text()
    assert "denominator: TODO" in draft
    assert "Roe" not in draft
    assert yaml.safe_load(draft) is None


def test_init_does_not_take_a_row_for_the_header(run, tmp_path):
    rows = "surgery_id,cpt,kind\n4471,44140,EMERGENCY\n"
    run("init", write_files(tmp_path / "data", {"theatre.csv": rows}))
    draft = yaml.safe_load((tmp_path / "carebench-config/mapping.yml").read_text())
    [entry] = draft["surgical_cases"]
    assert entry["columns"] == {"case_id": '"surgery_id"', "procedure_code": '"cpt"'}


def test_init_sees_past_types_in_a_header(run):
    _, output = run("init", shared("data/cms-2009-extract"))
    assert "hospital.csv: could be provider_measures\n" in output


def test_init_says_when_drafts_may_overlap_or_nothing_is_usable(run, tmp_path):
    files = {"wards.csv": "stay_id,intime\na,2025-01-01\n", "pas.csv": "spell_id,admit_date\n"}
    assert (
        "Several entries could be encounters" in run("init", write_files(tmp_path / "a", files))[1]
    )
    code, output = run("init", write_files(tmp_path / "b", {"menu.csv": "dish,price\nsoup,3\n"}))
    assert code == 3
    assert "No file here could be read as a feed" in output


def test_drafts_hold_awkward_names_as_text(run, tmp_path):
    rows = '"Hospital\n""ID""",Indicator: #,Events\',N\nh,=1+1,1,2\n'
    data = write_files(tmp_path / "data", {"it's [1].csv": rows})
    run("init", data, "--config", "config")
    measures = tmp_path / "config/measures.csv"
    assert measures.read_text().splitlines()[1] == '" =1+1",,'
    measures.write_text(measures.read_text().replace(",,", ",higher,"))
    intake = read_folder(data, tmp_path, tmp_path / "config")
    assert intake.kept("provider_measures", "provider_id, measure_id") == [("h", "=1+1")]


def test_init_changes_no_file_and_never_writes_in_the_data_folder(run, tmp_path):
    files = {
        "falls.csv": "site,events,patients\nh,1,2\n",
        "provider_measures.csv": HEADER + "a,own,1,2\n",
        "measures.csv": "measure_id,direction\n",
    }
    write_files(tmp_path / "data", files)
    write_files(
        tmp_path / "config", {"mapping.yml": "# mine", "Measures.tsv": "measure_id\tdirection"}
    )
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for flags in ([], ["--config", "config"]):
        _, output = run("init", "data", *flags)
        assert "numerator: '\"events\"'" in output
        assert '\n"own",,\n' in output
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_init_reports_a_broken_mapping(run, tmp_path):
    code, output = run("init", write_files(tmp_path / "data", {"mapping.yml": "nope: []"}))
    assert code == 2
    assert "nope is not a feed" in output
