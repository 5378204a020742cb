from support.intake import read_files

COMPLICATIONS = (
    "SUPINFEC WNDINFD ORGSPCSSI DEHIS OUPNEUMO REINTUB PULEMBOL FAILWEAN RENAINSF OPRENAFL "
    "URNINFEC CNSCVA CDARREST CDMI OTHDVT OTHSYSEP OTHSESHOCK OTHBLEED"
)
OUTCOMES = ["mortality", "morbidity", "pneumonia", "cardiac", "ssi", "uti", "vte", "renal_failure"]
CASE_2009 = {
    "CPT": "44140", "PRNCPTX": "INVENTED WORDS", "WORKRVU": "22.5", "OperYR": "2009", "Age": "90+",
    "SEX": "male", "FNSTATUS2": "Partially Dependent", "EMERGNCY": "Yes", "PRSEPIS": "None",
    "ASACLAS": "3 -Severe Disturb", "DIABETES": "ORAL", "DYSPNEA": "AT REST", "HXMI": "No",
    "PRVPCI": "Yes", "PRVPCS": "No", "HXANGINA": "No", "HEIGHT": "70", "WEIGHT": "200",
    "PODIAG": "562.11", "PRALBUM": "3.9", "DOpertoD": "-99",
} | dict.fromkeys(COMPLICATIONS.split(), "No Complication")  # fmt: skip
CASE_2021 = {
    name: value
    for name, value in CASE_2009.items()
    if name not in "EMERGNCY DYSPNEA HXMI PRVPCI PRVPCS HXANGINA PODIAG RENAINSF".split()  # noqa: SIM905
} | {
    "OperYR": "2021", "Age": "45", "SEX": "non-binary", "FNSTATUS2": "Unknown", "HEIGHT": "-99",
    "CASETYPE": "Urgent", "ASACLAS": "None assigned", "DIABETES": "NON-INSULIN",
    "PRSEPIS": "Septic Shock", "PODIAG10": "C18.7", "PRALBUM": "-99",
}  # fmt: skip


def participant_file(*cases):
    """A simulated NSQIP file: tab-delimited, in Latin-1."""
    rows = [["CaseID", *cases[0]]] + [[f"{i:02}", *case.values()] for i, case in enumerate(cases)]
    return "".join("\t".join(row) + "\r\n" for row in rows).encode("latin-1")


def test_nsqip_years_with_different_columns_load_together(tmp_path):
    files = {"PUF09.txt": participant_file(CASE_2009), "a/b.txt": participant_file(CASE_2021)}
    intake = read_files(tmp_path, files)
    columns = (
        "case_id, age, sex, functional_status, emergency, asa_class, sepsis, diabetes, dyspnea, "
        "previous_cardiac_event, round(bmi, 1), indication, morbidity, renal_failure"
    )
    assert intake.kept("surgical_cases", columns) == [
        ("2009-00", 90, "male", "partially_dependent", True, 3, "none", "oral", True,
         True, 28.7, "diverticulitis", False, False),
        ("2021-00", 45, None, None, False, None, "septic_shock", "oral", None,
         None, None, "neoplasm", False, False),
    ]  # fmt: skip
    assert not intake.issues("surgical_cases")


def test_nsqip_outcomes_follow_their_complication_columns(tmp_path):
    expected = [
        ({"DOpertoD": "0"}, {"mortality": True}),
        ({"DOpertoD": "NULL"}, {"mortality": None}),
        ({"OTHDVT": "DVT Requiring Therap"}, {"morbidity": True, "vte": True}),
        ({"RENAINSF": "Postop\xa0 Renal\xa0Insufficiency"},
         {"morbidity": True, "renal_failure": True}),
        ({"OUPNEUMO": "Pneumonia"}, {"morbidity": True, "pneumonia": True}),
        ({"CDMI": "Myocardial Infarction"}, {"morbidity": True, "cardiac": True}),
        ({"URNINFEC": "Urinary Tract Infection"}, {"morbidity": True, "uti": True}),
        ({"DEHIS": "Wound Disruption"}, {"morbidity": True}),
        ({"OTHBLEED": "Blood Transfusion"}, {}),
        ({"SUPINFEC": "NULL"}, {"morbidity": None, "ssi": None}),
        ({"SUPINFEC": "", "WNDINFD": "Deep Incisional SSI"}, {"morbidity": True, "ssi": True}),
    ]  # fmt: skip
    data = participant_file(*(CASE_2009 | cells for cells, _ in expected))
    rows = read_files(tmp_path, {"puf.txt": data}).kept(
        "surgical_cases", f"case_id, {', '.join(OUTCOMES)}"
    )
    assert [row[1:] for row in rows] == [
        tuple(outcomes.get(name, False) for name in OUTCOMES) for _, outcomes in expected
    ]


def test_nsqip_further_predictors_follow_each_years_columns(tmp_path):
    old = {"RACE": "Black, Not of Hispanic Origin", "WNDCLAS": "2-Clean/Contaminated",
           "CHEMO": "No", "RADIO": "Yes", "HXPVD": "No", "RESTPAIN": "No", "Para": "Yes",
           "PRINR": "1.1"}  # fmt: skip
    races = ["Native Hawaiian or Other Pacific Islander", "White,Asian", "Unknown/Not Reported"]
    files = {
        "puf09.txt": participant_file(CASE_2009 | old),
        "puf21.txt": participant_file(*(CASE_2021 | {"RACE_NEW": race} for race in races)),
    }
    columns = (
        "race_group, wound_class, chemo_or_radiotherapy, peripheral_vascular_disease, "
        "neurologic_deficit, albumin, inr"
    )
    assert read_files(tmp_path, files).kept("surgical_cases", columns) == [
        ("asian_or_pacific", *[None] * 6),
        ("black", "clean_contaminated", True, False, True, 3.9, 1.1),
        ("other", *[None] * 6),
        (None,) * 7,
    ]


def test_a_mapping_adds_a_predictor_to_the_nsqip_layout(tmp_path):
    files = {
        "puf09.txt": participant_file(CASE_2009),
        "puf21.txt": participant_file(CASE_2021),
        "predictors.csv": "predictor_id,type\nserum_albumin,number\n",
        "mapping.yml": """
            surgical_cases:
              - files: "puf*.txt"
                columns:
                  serum_albumin: nsqip_value("PRALBUM")
            """,
    }
    assert read_files(tmp_path, files).kept("surgical_cases", "age, serum_albumin") == [
        (45, None),
        (90, 3.9),
    ]


def test_bad_rows_are_counted_and_blanks_stay_unknown(tmp_path):
    cases = """
        case_id,procedure_code,age,sex,asa_class,sepsis,mortality,height_cm,weight_kg
        twice,1,50,F,2,None,0,,
        twice,1,50,F,2,None,1,,
        same,00100,50,F,7,None,,180,81
        same,00100,50,F,7,None,,180,81
        half,0042T,18,M,2.5,,yes,1.8,81
        child,1,17.9,M,2,SIRS,no,,
        no code,,50,M,2,SIRS,no,,
        """
    intake = read_files(tmp_path, {"surgical_cases.csv": cases})
    assert intake.kept(
        "surgical_cases", "procedure_code, sex, asa_class, sepsis, mortality, bmi"
    ) == [
        ("00100", "female", None, "none", None, 25),
        ("0042T", "male", None, None, True, None),
    ]
    assert intake.issues("surgical_cases") == {
        ("rejected", "conflicting_duplicate"): 2,
        ("rejected", "missing_value"): 1,
        ("skipped", "exact_duplicate"): 1,
        ("skipped", "under_18"): 1,
        ("blanked", "out_of_range"): 2,
        ("blanked", "not_a_whole_number"): 1,
    }


def test_unusable_seed_rows_are_rejected(tmp_path):
    files = {
        "surgical_cases.csv": "case_id,procedure_code\n1,1\n",
        "outcomes.csv": "outcome_id\nsepsis\nsplit\n",
        "predictors.csv": """
            predictor_id,type,levels,breaks,spellings,model_id
            case_id,number,,,,
            age,category,young|old,,,
            a,category,only,,,
            b,category,x|y|X,,,
            c,number,,3|2,,
            d,number,,1|two,,
            e,category,x|y,,z=w,
            f,number,,1|2.5,,colectomie
            """,
    }
    intake = read_files(tmp_path, files)
    assert intake.issues("outcomes") == {("rejected", "unusable_name"): 2}
    rules = {
        "unusable_name": 1,
        "not_a_number": 1,
        "bad_levels": 2,
        "bad_breaks": 2,
        "bad_spellings": 1,
    }
    assert intake.issues("predictors") == {("rejected", rule): n for rule, n in rules.items()}
    assert "f is for the model colectomie" in intake.warnings
