"""Functions for notebooks: DataFrames in and out, through the build's own intake, SQL and fits.

In each, a further keyword is another feed or a seed if it is a DataFrame, and otherwise a setting.
Input that would stop a build raises `BuildError`, and what a build would warn of is a warning.
"""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from threadpoolctl import threadpool_limits

from carebench.errors import BuildError as BuildError
from carebench.intake.accounts import describe_losses
from carebench.memory.frames import Marts as Marts
from carebench.memory.frames import to_frame, to_sheet, to_table, with_named_index
from carebench.memory.project import subject_marts
from carebench.memory.published import read_published
from carebench.memory.risks import MODEL_MARTS, check_model, read_patients, score_patients
from carebench.memory.warehouse import Warehouse, open_warehouse
from carebench.names import loose
from carebench.settings import Settings

type Folder = str | PathLike[str]


def benchmarks(
    provider_measures: pd.DataFrame | None = None,
    *,
    direction: Literal["higher", "lower"] | None = None,
    **more: Any,
) -> Marts:
    """Paddock's six benchmarks of top performance, with each provider's estimate and verdicts.

    `provider_measures` has `provider_id`, `measure_id`, `denominator`, and `numerator` or
    `percent`. `direction` says which way is better for all of its measures, and then one measure
    needs no `measure_id`. CMS's measures need no direction; for a mixture, pass `measures`.
    For payment points under supplied standards, pass `provider_scores` too, or instead.

    >>> benchmarks(deaths, direction="lower", benchmark_percentiles=[75, 90]).provider_benchmarks
    """
    frames = _given(
        provider_measures=provider_measures, provider_scores=more.pop("provider_scores", None)
    )
    if not frames:
        raise TypeError("benchmarks() needs provider_measures or provider_scores.")
    if direction:
        if "measures" in more:
            raise BuildError("Give `direction` or `measures`, not both.")
        frames = {
            feed: _with_column(rows, "measure_id", "measure") for feed, rows in frames.items()
        }
        ids = pd.concat(rows[_column(rows, "measure_id")] for rows in frames.values())
        frames["measures"] = pd.DataFrame(
            {"measure_id": ids.dropna().unique(), "direction": direction}
        )
    return _build(["benchmarks", "dimensions"], frames, more)


def risk_model(surgical_cases: pd.DataFrame, **more: Any) -> Marts:
    """Bilimoria's universal risk model for each outcome, its validation and hospitals' results.

    `surgical_cases` has `procedure_code`, and any predictors and outcomes. With no `case_id`,
    the index is the id. Pass the result to `predict_risk`.

    >>> risk_model(cases).risk_performance
    """
    return _build(["surgical_risk"], {"surgical_cases": _with_case_ids(surgical_cases)}, more)


def procedure_complexity(surgical_cases: pd.DataFrame | None = None, **more: Any) -> Marts:
    """Each procedure's complexity from the words of its description, beside other scores.

    `surgical_cases` is as for `risk_model`, with `procedure_description` unless you pass
    `procedures`. With that alone, only the words are listed.

    >>> procedure_complexity(cases).word_complexities
    """
    frames = {} if surgical_cases is None else {"surgical_cases": _with_case_ids(surgical_cases)}
    return _build(["procedures"], frames, more)


def predict_risk(model: Marts | Folder, patients: pd.DataFrame) -> pd.DataFrame:
    """Each patient's risk of each outcome, with no refit.

    `model` is what `risk_model` returned, or a build's output folder. `patients` has
    `procedure_code` and any predictors. Those that are missing are imputed, and listed.

    >>> predict_risk("warehouse", pd.DataFrame({"procedure_code": ["44140"], "age": [71]}))
    """
    marts = (
        {name: to_table(model[name]) for name in MODEL_MARTS if name in model}
        if isinstance(model, Marts)
        else read_published(Path(model), MODEL_MARTS)
    )
    check_model(marts)
    with open_warehouse(Settings()) as warehouse:
        read_patients(warehouse, marts, to_sheet("patients", _with_case_ids(patients)))
        _validate(warehouse, with_skipped=True)
        return to_frame(score_patients(warehouse, marts))


def early_warning(
    encounters: pd.DataFrame,
    vitals: pd.DataFrame | None,
    deterioration_events: pd.DataFrame,
    **more: Any,
) -> Marts:
    """What each cutoff of NEWS, NEWS2, MEWS and qSOFA would catch, and the alerts it would raise.

    To judge scores of your own, pass `external_scores`. `vitals` may then be None.

    >>> early_warning(stays, vitals, events, ews_snooze_hours=[0, 4]).ews_alerts
    """
    frames = _given(encounters=encounters, vitals=vitals, deterioration_events=deterioration_events)
    return _build(["early_warning"], frames, more)


def read_marts(folder: Folder = "warehouse") -> Marts:
    """Every mart that a build published in its output folder."""
    return Marts({name: to_frame(rows) for name, rows in read_published(Path(folder)).items()})


def _given(**frames: object) -> dict[str, pd.DataFrame]:
    """The arguments that are not None."""
    return {name: _checked(name, rows) for name, rows in frames.items() if rows is not None}


def _checked(name: str, rows: object) -> pd.DataFrame:
    if not isinstance(rows, pd.DataFrame):
        raise TypeError(
            f"{name} must be a pandas DataFrame, not {type(rows).__name__}. "
            "For files, run `carebench build` and then call read_marts."
        )
    return rows


def _build(subjects: list[str], frames: dict[str, pd.DataFrame], more: dict[str, Any]) -> Marts:
    frames |= {name: value for name, value in more.items() if isinstance(value, pd.DataFrame)}
    settings = Settings.from_vars({name: more[name] for name in more.keys() - frames.keys()})
    # As in a build: BLAS threads that wait for a busy core slow a fit several times over.
    with open_warehouse(settings) as warehouse, threadpool_limits(1, "blas"):
        warehouse.read(None, given={name: to_sheet(name, frame) for name, frame in frames.items()})
        _validate(warehouse)
        marts = _marts(warehouse, subjects, settings)
        # `model_fits` lists every subject's fits, and two subjects fit the same surgical cases.
        warehouse.stop_fitting()
        return Marts(marts | _marts(warehouse, ["data_quality"], settings))


def _marts(
    warehouse: Warehouse, subjects: list[str], settings: Settings
) -> dict[str, pd.DataFrame]:
    return {
        name: to_frame(warehouse.relation(name).to_arrow_table())
        for subject in subjects
        for name, is_patient_level in subject_marts(subject).items()
        if settings.publish_patient_level or not is_patient_level
    }


def _validate(warehouse: Warehouse, *, with_skipped: bool = False) -> None:
    warehouse.validate()
    losses = describe_losses(warehouse.connection, with_skipped=with_skipped)
    for message in (*losses, *warehouse.notices("warning")):
        warnings.warn(message, skip_file_prefixes=(str(Path(__file__).parent),))


def _with_case_ids(cases: pd.DataFrame) -> pd.DataFrame:
    _checked("The cases", cases)
    if not (cases.index.is_unique or _column(with_named_index(cases), "case_id")):
        raise BuildError(
            "There is no case_id column, and the index cannot stand for it because it repeats. "
            "Add the column, or call reset_index(drop=True)."
        )
    return _with_column(cases, "case_id", cases.index.to_flat_index().astype(str))


def _with_column(frame: pd.DataFrame, name: str, default: Any) -> pd.DataFrame:
    """The frame, with this column if it has none."""
    frame = with_named_index(frame)
    return frame if _column(frame, name) else frame.assign(**{name: default})


def _column(frame: pd.DataFrame, name: str) -> Any:
    return next((label for label in frame.columns if loose(str(label)) == loose(name)), None)
