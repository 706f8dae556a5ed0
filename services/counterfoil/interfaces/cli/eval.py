"""`counterfoil eval`."""

import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.errors import Invalid
from counterfoil.home import Home
from counterfoil.interfaces.cli.output import Format, grid, show, show_result, styled

if TYPE_CHECKING:
    from counterfoil.interfaces.evaluation.models import QuestionOutcome, Summary

_LEFT_OUT = {
    "skipped": "They need PostgreSQL: name an empty database with --postgres URL.",
    "failed": "The provider or the database failed: run again with the same --out.",
    "unscorable": "Their gold SQL does not run, or they cannot be played: see each reason in results.jsonl.",
}


def evaluate(
    folder: Annotated[Path | None, typer.Argument(help="Holds questions.jsonl, loads.jsonl and databases/.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Take the first N questions.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Take N at random.")] = None,
    seed: Annotated[int, typer.Option(help="Of the sample.")] = 0,
    skip: Annotated[int, typer.Option(min=0, help="Pass over K first, so that two samples share none.")] = 0,
    model: Annotated[str | None, typer.Option(help="An entry of `models` in counterfoil.yaml.")] = None,
    agent: Annotated[str | None, typer.Option(help="By default, sql.")] = None,
    baseline: Annotated[bool, typer.Option("--baseline", help="Ask once, with the schema and no checks.")] = False,
    values: Annotated[bool, typer.Option("--values", help="Let the model see the values in profiles.")] = False,
    rows: Annotated[bool, typer.Option("--rows", help="Let the model see values, and run queries.")] = False,
    postgres: Annotated[
        str | None, typer.Option(envvar="COUNTERFOIL_EVAL_POSTGRES", metavar="URL", help="An empty scratch database.")
    ] = None,
    parallel: Annotated[int, typer.Option(min=1, max=256, help="Questions at once.")] = 4,
    out: Annotated[Path | None, typer.Option(help="A folder for the results. One that holds a run resumes it.")] = None,
    compare: Annotated[
        tuple[Path, Path] | None, typer.Option(metavar="BEFORE AFTER", help="Compare two runs, and ask nothing.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="The files' encoding, if it is not detected.")] = None,
    format_: Format = "text",
) -> None:
    """Put a question set to the model, and score the rows. Exits 1 if a failure left a question unscored."""
    if compare and not folder:
        return _compare(*compare, format_)
    if compare or not folder:
        raise Invalid("invalid_request", "name either a question set's folder, or two runs with --compare")
    if (limit and sample) or (agent and baseline):
        pair = "--limit and --sample" if limit and sample else "--agent and --baseline"
        raise Invalid("invalid_request", f"{pair} exclude each other; leave one out")
    if baseline and (values or rows):
        raise Invalid("invalid_request", "the baseline sees only definitions; leave out --values and --rows")

    from counterfoil.interfaces.evaluation import evaluation
    from counterfoil.interfaces.evaluation.questions import choose, read_questions

    def progress(outcome: "QuestionOutcome", done: int) -> None:
        line = f"{done}/{len(questions)} {outcome.id} {outcome.verdict}"
        show(f"{line}: {outcome.reason}" if outcome.reason else line, err=True)

    questions = choose(
        read_questions(folder, encoding), count=sample or limit, skip=skip, seed=seed if sample else None
    )
    home, started = Home.from_environment(), time.monotonic()
    if out is None:
        home.create()
        out = home.path / "evals" / f"{datetime.now().astimezone():%Y%m%d-%H%M%S-%f}"
    show(f"{len(questions)} questions. To resume, add --out {out}", err=True)
    options = evaluation.EvalOptions(
        out=out,
        agent=None if baseline else agent or "sql",
        model=model,
        postgres=postgres,
        parallel=parallel,
        encoding=encoding,
        sees="rows" if rows else "values" if values else "counts",
    )
    summary = evaluation.evaluate(home, folder, questions, options, progress)
    show(f"Finished in {time.monotonic() - started:.0f} s.", err=True)
    show_result(summary, format_, grid(["", str(summary.setup)], _figures(summary).items()))
    for verdict, count in summary.verdicts.items():
        if count and verdict in _LEFT_OUT:
            show(styled(f"{count} {verdict}, and not scored. {_LEFT_OUT[verdict]}", "yellow"), err=True)
    raise typer.Exit(bool(summary.verdicts["failed"] or not summary.scored))


def _compare(before: Path, after: Path, format_: str) -> None:
    from rich.console import Group

    from counterfoil.interfaces.evaluation.comparison import compare
    from counterfoil.interfaces.evaluation.folder import read_run

    found = compare(read_run(before), read_run(after))
    old, new = _figures(found.before), _figures(found.after)
    rows = [("Setup", str(found.before.setup), str(found.after.setup)), *((name, old[name], new[name]) for name in old)]
    ruling = "more than chance would give" if found.significant else "no more than chance could give"
    lines = [
        f"\nGained {len(found.gained)}: {', '.join(found.gained) or 'none'}",
        f"Lost {len(found.lost)}: {', '.join(found.lost) or 'none'}",
        f"Left out, as not scored alike in both: {found.unpaired}",
        f"The difference is {ruling} (McNemar's exact test, p = {found.p_value:.2g}).",
    ]
    show_result(found, format_, Group(grid(["", str(before), str(after)], rows), styled("\n".join(lines))))


def _figures(summary: "Summary") -> dict[str, str]:
    verdicts, usage = summary.verdicts, summary.usage
    return {
        "Scored": f"{summary.scored} of {summary.questions}",
        "Execution accuracy": f"{summary.execution_accuracy:.1%} ({verdicts['right']})",
        "On queries": _shown(summary.query_accuracy, "{:.1%}"),
        "On loads": _shown(summary.load_accuracy, "{:.1%}"),
        "With extra columns allowed": f"{summary.lenient_accuracy:.1%}",
        "Deliveries": f"{summary.deliveries}, of which {verdicts['broken']} did not run",
        "Median size of a query": _shown(summary.size_ratio_median, "{:.2f} times its gold SQL"),
        "Claims that the gate sent back": str(summary.refused_claims),
        "Faulty drafts": f"{summary.faulty_drafts}; questions mended: {summary.mended}",
        "Model calls": f"{usage.model_calls}, {summary.model_calls_mean:.2f} a question",
        "Median calls": f"{summary.model_calls_median:g}",
        "Tokens": f"{usage.input_tokens:,} in, {usage.output_tokens:,} out",
        "Cost": f"{usage.cost:.4g}" if usage.cost else "none, or the model has no prices",
        "Median time": f"{summary.seconds_median:.1f} s",
    }


def _shown(figure: float | None, form: str) -> str:
    return "none" if figure is None else form.format(figure)
