"""Score one patient or a file of patients with a published risk model.

Nothing is refitted. A patient needs a procedure_code; a predictor that is not given is imputed,
and listed. A file has the columns of surgical_cases, with case_id, and its risks are CSV.

examples:
  carebench risk procedure_code=44140 age=71 sex=female asa_class=3 smoker=no
  carebench risk planned.xlsx --marts ~/warehouse --csv risks.csv
"""

import sys
from argparse import ArgumentParser, Namespace

from carebench.cli import options
from carebench.cli.exits import CommandError, Exit, ending_with


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "patients",
        nargs="+",
        type=options.not_empty,
        metavar="FILE | NAME=VALUE",
        help="a file, or one patient's values",
    )
    options.add_out(parser, "--marts", "the output folder of a build")
    parser.add_argument("--csv", type=options.path, metavar="FILE", help="write the risks here")
    parser.add_argument(
        "--config", type=options.folder, help="a folder whose mapping.yml names the file"
    )


def run(arguments: Namespace) -> None:
    from carebench.cli.risk_cautions import weak_models
    from carebench.cli.risk_input import read_file, read_values
    from carebench.cli.risk_table import risk_table
    from carebench.memory.frames import to_frame
    from carebench.memory.published import read_published
    from carebench.memory.risks import MODEL_MARTS, check_model, score_patients
    from carebench.memory.warehouse import open_warehouse
    from carebench.settings import Settings
    from carebench.spreadsheets import write_csv

    file = options.path(arguments.patients[0])
    is_file = len(arguments.patients) == 1 and file.is_file()
    if arguments.csv == file:
        raise CommandError(Exit.USAGE, "--csv names the file of patients, and would replace it.")
    with ending_with(Exit.USAGE):
        marts = read_published(arguments.out, MODEL_MARTS)
        check_model(marts)
    with open_warehouse(Settings()) as warehouse, ending_with(Exit.BAD_INPUT):
        if is_file:
            read_file(warehouse, marts, file, arguments.config)
        else:
            read_values(warehouse, marts, arguments.patients)
        risks = score_patients(warehouse, marts)
        for line in weak_models(warehouse.connection, risks, marts["risk_performance"]):
            print(line, file=sys.stderr)
    with ending_with(Exit.FAILED):
        if arguments.csv:
            with arguments.csv.open("wb") as output:
                write_csv(risks, output)
        elif is_file:
            write_csv(risks, sys.stdout.buffer)
        else:
            print(risk_table(to_frame(risks), to_frame(marts["procedure_risks"])), end="")
