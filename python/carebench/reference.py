"""Writes the reference pages that follow from declarations: feeds, and settings."""

import json
from collections.abc import Iterator

from carebench.folders import PROJECT
from carebench.intake.aliases import declared_aliases
from carebench.intake.declarations import Feed, declared_feeds
from carebench.settings import Settings

NOTICE = "<!-- Written by `make docs`. Edit the declaration, not this page. -->"


def pages() -> dict[str, str]:
    """Each page's text, by its file name in `docs/`."""
    return {
        "feeds.md": "\n".join([NOTICE, *_feeds_page(), ""]),
        "settings.md": "\n".join([NOTICE, *_settings_page(), ""]),
    }


def _feeds_page() -> Iterator[str]:
    yield "# Feeds and seeds\n"
    yield "Required columns are in bold. [Inputs](inputs.md) says how files are found and read."
    for feed in sorted(declared_feeds(), key=lambda feed: (feed.kind == "seed", feed.name)):
        yield from _feed_section(feed)
    yield "\n## Everyday names\n"
    yield "A feed's file that lacks a column may have it [under these names](inputs.md#headers)."
    yield "\n| Column | Also read from |\n| --- | --- |"
    for name, aliases in declared_aliases().items():
        if aliases.read:
            yield _row(f"`{name}`", ", ".join(f"`{alias}`" for alias in aliases.read))


def _feed_section(feed: Feed) -> Iterator[str]:
    yield f"\n## `{feed.name}`{'' if feed.kind == 'facts' else f' ({feed.kind})'}\n"
    yield feed.description.strip()
    for group in feed.one_of:
        yield f"A file needs {' or '.join(f'`{name}`' for name in group)}."
    if feed.has_attributes:
        yield "Any further column is kept as an attribute."
    yield "\n| Column | Values | Meaning |\n| --- | --- | --- |"
    for name, column in feed.columns.items():
        label = f"**`{name}`**" if column.required else f"`{name}`"
        yield _row(label, column.allowed_values, column.description)
    if feed.rules:
        yield "\n| Rule | The row is | When |\n| --- | --- | --- |"
        yield from (_row(f"`{rule.rule}`", rule.action, rule.description) for rule in feed.rules)


def _settings_page() -> Iterator[str]:
    yield _SETTINGS_OPENING
    for name, field in Settings.model_fields.items():
        yield _row(
            f"`{name}`", f"`{json.dumps(field.default, default=str)}`", field.description or ""
        )


def _row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in cells) + " |"


_SETTINGS_OPENING = """\
# Settings

## Folders

| Environment variable | Default | Meaning |
| --- | --- | --- |
| `CAREBENCH_DATA` | Simulated demo data | The folder of input files. It is never written to. |
| `CAREBENCH_CONFIG` | The data folder | The folder with `mapping.yml` and your seed files. |
| `CAREBENCH_OUT` | `warehouse` | Where the results are published. It is created if needed. |
| `CAREBENCH_WORK` | Beside the output folder | Where the work folder, such as `warehouse.work`, \
goes. It holds every input row, so only its owner can open it, and git ignores it. |

`CAREBENCH_POSTGRES` and `CAREBENCH_POSTGRES_SCHEMA` name a [server to copy to](bi.md#postgresql).

## dbt vars

```sh
dbt run --vars '{benchmark_percentiles: [50, 75, 90], max_rejected_rate: 0.05}'
```

An unknown name or a bad value stops the build before it reads anything.

| Var | Default | Meaning |
| --- | --- | --- |"""

if __name__ == "__main__":
    for file_name, text in pages().items():
        (PROJECT / "docs" / file_name).write_text(text, encoding="utf-8")
