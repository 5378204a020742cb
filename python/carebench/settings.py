"""The dbt vars that a build accepts: their types, defaults and descriptions."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from carebench.errors import BuildError, explain
from carebench.names import snake
from carebench.sql import Connection, literal

type Many[T] = Annotated[
    list[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]
type SortedSet[T] = Annotated[Many[T], AfterValidator(lambda values: sorted(set(values)))]
type Percentile = Annotated[float, Field(ge=1, lt=100)]
type Hours = Annotated[float, Field(ge=0, le=24 * 366)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    max_rejected_rate: float = Field(
        default=0.01,
        ge=0,
        le=1,
        description="The build stops when more than this share of a feed's rows is rejected.",
    )
    file_precedence: Many[str] = Field(
        default=[],
        description="Globs over paths in the data folder. Where files disagree on a key, the file "
        "that matches the later glob wins, and the other rows are skipped as superseded.",
    )
    time_zone: ZoneInfo = Field(
        default=ZoneInfo("UTC"),
        description="The zone of times that have no offset, such as `Europe/London`. It makes "
        "durations true across a clock change.",
    )
    memory_limit_gb: float = Field(
        default=4,
        ge=0.25,
        description="The memory that SQL may use before it spills to the work folder. Reading "
        "files and fitting models take more.",
    )
    publish_patient_level: bool = Field(
        default=False, description="Also publish the marts that hold a row per patient."
    )
    min_cell_size: int = Field(
        default=11,
        ge=0,
        description="Counts and rates observed on fewer patients' rows than this are published "
        "as NULL. Provider measures arrive already aggregated, and are published as given.",
    )
    keep_history: bool = Field(
        default=True,
        description="Keep each real build's headline marts in `history/` in the output folder.",
    )
    benchmark_percentiles: SortedSet[Percentile] = Field(
        default=[50, 90],
        min_length=1,
        description="The percentiles to benchmark, from 1 to under 100. 90 always means the best "
        "tenth.",
    )
    benchmark_engine: Literal["auto", "pymc"] = Field(
        default="auto",
        description="`auto` integrates exactly where it can. `pymc` samples every population.",
    )
    peer_groups: SortedSet[Annotated[str, AfterValidator(snake)]] = Field(
        default=[],
        description="Columns of the `providers` feed, such as `[state]`. Each of their values is "
        "benchmarked as a population of its own, beside `all`.",
    )
    pool_periods: Literal["none", "quarter", "year"] = Field(
        default="none",
        description="Add up each provider's shorter periods by calendar quarter or year before "
        "benchmarking. Periods that overlap then stop the build.",
    )
    risk_prior: bool = Field(
        default=True,
        description="Give the slopes of surgical risk models a weak prior. Without it they are "
        "plain maximum likelihood, and an outcome that a rare risk factor separates gets no model.",
    )
    risk_from_words: bool = Field(
        default=True,
        description="Shrink a procedure's linear risk toward what its description predicts, for "
        "each outcome where that wins in cross-validation. Otherwise it is the average code.",
    )
    ews_horizon_hours: SortedSet[Annotated[Hours, Field(gt=0)]] = Field(
        default=[24],
        min_length=1,
        description="A score is due when the stay's first event comes within this many hours.",
    )
    ews_snooze_hours: SortedSet[Hours] = Field(
        default=[0, 8],
        min_length=1,
        description="After an alert, the stay fires no other for this many hours.",
    )
    ews_carry_forward_hours: Hours = Field(
        default=8, description="A missing vital sign takes its last value of at most this age."
    )
    ews_data_end: datetime | None = Field(
        default=None,
        description="When the extract ends, which matters where stays are still open. By default, "
        "the 99.9th percentile of observation times.",
    )
    ews_event_types: SortedSet[Annotated[str, AfterValidator(str.lower)]] = Field(
        default=[], description="The event types that count. With none listed, all do."
    )
    ews_cohorts: SortedSet[Annotated[str, AfterValidator(snake)]] = Field(
        default=[], description="Attributes of `encounters` to evaluate within, beside `all`."
    )
    ews_alert_budgets: SortedSet[Annotated[float, Field(gt=0)]] = Field(
        default=[1, 2, 5, 10, 20, 50],
        min_length=1,
        description="The alerts per 100 patient-days for which `ews_budgets` picks a cutoff.",
    )
    ews_prevalences: SortedSet[Annotated[float, Field(gt=0, lt=1)]] = Field(
        default=[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1],
        min_length=1,
        description="The events per patient-day at which `ews_prevalences` restates the results.",
    )

    @field_validator("ews_data_end")
    @classmethod
    def _in_utc(cls, moment: datetime | None, info: ValidationInfo) -> datetime | None:
        zone = info.data.get("time_zone", UTC)
        return moment and moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)

    @classmethod
    def from_vars(cls, given: Mapping[str, Any]) -> Self:
        for name in sorted(given.keys() - cls.model_fields.keys()):
            close = get_close_matches(name, cls.model_fields, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Use: {', '.join(cls.model_fields)}."
            raise BuildError(f"There is no setting called {name}. {hint}")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise BuildError(f"A setting has a bad value. {explain(error)}.") from None

    @classmethod
    def from_relation(cls, relation: Any) -> Self:
        """The settings in `stg_settings`, for a Python model."""
        return cls.model_validate(relation.to_arrow_table().to_pylist()[0])

    def store(self, connection: Connection, table: str) -> None:
        """Write the settings as one row with a typed column for each."""
        schema = self.model_json_schema()
        structure = {
            name: _sql_type(field, schema.get("$defs", {}))
            for name, field in schema["properties"].items()
        }
        connection.execute(
            f"create or replace table {table} as "
            f"select unnest(from_json_strict(?, {literal(json.dumps(structure))}))",
            [self.model_dump_json()],
        )


def _sql_type(field: dict[str, Any], definitions: dict[str, Any]) -> str:
    match field:
        case {"$ref": reference}:
            return _sql_type(definitions[reference.rpartition("/")[2]], definitions)
        case {"anyOf": [inner, *_]}:
            return _sql_type(inner, definitions)
        case {"items": inner}:
            return _sql_type(inner, definitions) + "[]"
    types = {"number": "double", "integer": "bigint", "boolean": "boolean", "string": "varchar"}
    return types[field["type"]]
