"""A compiled dbt project: its tables, its models, and their findings at the models' own files."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError
from pathlib import Path

from counterfoil.errors import Invalid, TooLarge
from counterfoil.interfaces.cli.checking.dbt.artifacts import BuiltRelations, DbtManifest, DbtNode
from counterfoil.interfaces.cli.checking.dbt.places import Places
from counterfoil.interfaces.cli.checking.dbt.tables import project_tables
from counterfoil.interfaces.cli.checking.files import Checker, unreadable
from counterfoil.interfaces.cli.checking.json_files import read_json
from counterfoil.interfaces.cli.checking.results import FileResult
from counterfoil.interfaces.cli.ddl import read_sql
from counterfoil.sql.dialects import DIALECTS, Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.script import position
from counterfoil.sql.tables import Table
from counterfoil.wording import counted

COMPILE = "run `dbt docs generate`, which compiles the models and writes the catalog"
_ADAPTERS: dict[str, Dialect] = {
    **{dialect: dialect for dialect in DIALECTS},
    "athena": "trino",
    "databricks": "spark",
    "fabric": "tsql",
    "sqlserver": "tsql",
    "synapse": "tsql",
}


@dataclass(frozen=True, slots=True)
class Project:
    folder: Path
    """The one that holds dbt_project.yml."""
    dialect: Dialect
    tables: list[Table]
    models: list[DbtNode]
    """The project's own SQL models. Those of its packages are only read from."""

    def path_of(self, model: DbtNode) -> Path:
        # A manifest that was written on Windows has backslashes.
        return Path(os.path.relpath(self.folder / model.original_file_path.replace("\\", "/")))


def read_project(target: Path, dialect: Dialect | None) -> Project:
    """`dialect` overrides the one that the manifest's adapter implies."""
    advice = f"{COMPILE}, and give its target folder"
    manifest = read_json(target / "manifest.json", DbtManifest, "a dbt manifest", advice)
    built = read_json(target / "catalog.json", BuiltRelations, "a dbt catalog", advice)
    adapter, name = manifest.metadata.adapter_type, manifest.metadata.project_name
    if not (dialect := dialect or _ADAPTERS.get(adapter)):
        raise Invalid("unknown_dialect", f'the dialect of the dbt adapter "{adapter}" is not known; give --dialect')
    try:
        tables = project_tables(manifest, built, dialect)
    except CycleError as error:
        raise Invalid("cycle", f"these models refer to each other: {', '.join(error.args[1])}; mend that") from None
    folders = (*target.resolve().parents, Path.cwd())
    folder = next((each for each in folders if (each / "dbt_project.yml").is_file()), target.resolve().parent)
    models = (node for node in manifest.nodes.values() if node.is_sql_model and node.package_name == name)
    return Project(folder, dialect, tables, sorted(models, key=lambda model: model.original_file_path))


def chosen_models(project: Project, paths: Sequence[Path], warn: Callable[[str], None]) -> list[DbtNode]:
    """The models in these files or folders, or all that were compiled when none is given."""
    if not paths:
        if not (compiled := [model for model in project.models if model.compiled_code is not None]):
            raise Invalid("not_compiled", f"the manifest has no compiled model; {COMPILE}")
        if skipped := len(project.models) - len(compiled):
            warn(f"warning: {counted(skipped, 'model')} not checked, because dbt's last run did not compile them")
        return compiled
    files = [(project.path_of(model).resolve(), model) for model in project.models]
    wanted = {path.resolve() for path in paths}
    chosen = [model for file, model in files if not wanted.isdisjoint((file, *file.parents))]
    holding_models = {place for file, _ in files for place in (file, *file.parents)}
    if strangers := [path for path in paths if path.resolve() not in holding_models]:
        raise Invalid("not_a_model", f"the manifest has no SQL model at {strangers[0]}; if it is new, {COMPILE}")
    return chosen


def check_models(
    project: Project, models: Sequence[DbtNode], encoding: str | None, check: Checker
) -> Iterator[FileResult]:
    """An ephemeral model's findings are reported once, and not again in each model that it is pasted into."""
    codes_found: dict[str, set[str]] = {}
    # A model has more pasted into it than any of its ephemeral parents has, so this order puts those first.
    for model in sorted(models, key=lambda model: len(model.extra_ctes)):
        path = project.path_of(model)
        try:
            source, compiled = _source_and_compiled(model, path, encoding)
        except (Invalid, TooLarge) as error:
            yield unreadable(path, error)
            continue
        result = check(path, compiled)
        found = (*result.report.findings, *(accepted.finding for accepted in result.accepted))
        codes_found[model.unique_id] = {finding.code for finding in found}
        yield _at_source(_without_repeats(result, model, codes_found), source)


def _source_and_compiled(model: DbtNode, path: Path, encoding: str | None) -> tuple[str, str]:
    """The file gives the true line numbers. The manifest's copy, which dbt strips, serves where only it is at hand."""
    if model.compiled_code is None:
        raise Invalid("not_compiled", f"dbt's last run did not compile this model; {COMPILE}")
    source = read_sql(path, encoding or "utf-8") if path.is_file() else model.raw_code
    if source.split() != model.raw_code.removeprefix("\ufeff").split():
        raise Invalid("not_compiled", f"this model has changed since dbt compiled it; {COMPILE}")
    return source, model.compiled_code


def _without_repeats(result: FileResult, model: DbtNode, codes_found: dict[str, set[str]]) -> FileResult:
    findings = result.report.findings
    for cte in model.extra_ctes:
        if cte.sql and (start := result.text.find(cte.sql.strip())) >= 0:
            first, last = position(result.text, start), position(result.text, start + len(cte.sql.strip()))
            reported = codes_found.get(cte.id, ())
            findings = tuple(
                each for each in findings if not (each.code in reported and first <= (each.line, each.column) < last)
            )
    return replace(result, report=replace(result.report, findings=findings))


def _at_source(result: FileResult, source: str) -> FileResult:
    places = Places(result.text, source)

    def renumbered(text: str) -> str:
        return re.sub(r"(?<=\bline )[1-9]\d*", lambda line: str(places.place(int(line[0]), 1)[0]), text)

    def moved(finding: Finding) -> Finding:
        line, column = places.place(finding.line, finding.column)
        return replace(finding, line=line, column=column, message=renumbered(finding.message))

    levels = {level: replace(each, reason=renumbered(each.reason)) for level, each in result.report.levels.items()}
    report = replace(result.report, levels=levels, findings=tuple(map(moved, result.report.findings)))
    accepted = tuple(replace(each, finding=moved(each.finding)) for each in result.accepted)
    return replace(result, text=source, report=report, accepted=accepted)
