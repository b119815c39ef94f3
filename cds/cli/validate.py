"""`cds validate`"""

from __future__ import annotations

from datetime import datetime, time
from importlib.util import find_spec
from pathlib import Path

import click

from cds.cli import options, population
from cds.cli.output import heading, paragraph, print_json, table, warn
from cds.errors import InputError, missing_extra
from cds.jsondata import Json
from cds.population.pipeline import Run, export_files, score_export
from cds.population.scratch import orderly_exit, whole_or_nothing
from cds.registry import find_instrument
from cds.scoring import Instrument
from cds.site import Site, load_site
from cds.validation.chop_outcome import ChopFollowUp
from cds.validation.cohort import Cohort
from cds.validation.esex_outcome import EsexFollowUp
from cds.validation.follow_up import FollowUp
from cds.validation.spreadsheet import read_cohort
from cds.validation.wording import about_local_risks, tables

_FROM_CHARTS = {each.instrument_id: each for each in (EsexFollowUp, ChopFollowUp)}
_EXTRA = ("matplotlib", "numpy", "sklearn", "statsmodels")
_EXPORT_SUFFIXES = (".ndjson", ".jsonl", ".json", ".gz")


@click.command("validate")
@click.argument("name", metavar="INSTRUMENT")
@click.argument("paths", nargs=-1, required=True, type=Path, metavar="FILE.csv | EXPORT...")
@click.option("--out", type=Path, metavar="FILE.html", help="Also write a report with curves.")
@click.option("--index-date", metavar="TIME", help="Score an export's patients as of this time.")
@click.option("--until", metavar="TIME", help="When the export was made.")
@options.config_option
@population.workers_option
@population.scheduler_option
@population.work_dir_option
@options.json_option
def command(
    name: str,
    paths: tuple[Path, ...],
    out: Path | None,
    index_date: str | None,
    until: str | None,
    config: Path | None,
    workers: int | None,
    scheduler: str | None,
    work_dir: Path | None,
    as_json: bool,
) -> None:
    """Measure how an instrument performs in your own patients.

    A CSV file needs a column named outcome, and either score or the instrument's inputs. For
    esex and chop, a Bulk Data export with --index-date serves instead.
    """
    instrument = find_instrument(name)
    if not all(map(find_spec, _EXTRA)):
        raise missing_extra("cds validate", "validate")
    if out and out.suffix.casefold() != ".html":
        raise InputError(f"--out: {out} must end in .html")
    is_export = len(paths) > 1 or paths[0].is_dir() or paths[0].suffix.lower() in _EXPORT_SUFFIXES
    if is_export != bool(index_date) or (until and not index_date):
        raise click.UsageError("give one CSV file, or else an export with --index-date")
    with orderly_exit(), whole_or_nothing([out] if out else []) as drafts:
        if index_date:
            site = load_site(config)
            job = _follow_up(instrument, site, index_date, until)
            with population.running(site, config, workers, scheduler, work_dir) as run:
                cohort = _from_export(paths, job, run, until_is_given=bool(until))
        else:
            cohort = read_cohort(paths[0], instrument)
        from cds.validation.analysis import analyse  # bad input need not wait for this import

        report = analyse(instrument, cohort)
        if out:
            from cds.validation.page import render

            drafts[out].write_text(render(instrument, report), encoding="utf-8")
    if as_json:
        print_json(report)
    else:
        _print(instrument, report)
    for warning in report.get("warnings", ()):
        warn(warning)


def _follow_up(instrument: Instrument, site: Site, index_date: str, until: str | None) -> FollowUp:
    if instrument.id not in _FROM_CHARTS:
        problem = f"only the outcomes of {' and '.join(_FROM_CHARTS)} can be read from charts"
        raise InputError(f"{problem}; for {instrument.id}, give a CSV file")
    if instrument not in site.assessor.instruments:
        raise InputError(f"--config disables {instrument.id}; give one that does not")
    index = options.evaluation_time(index_date, site, "--index-date")
    end = options.evaluation_time(until, site, "--until")
    is_a_day = len(index_date.strip()) <= len("YYYY-MM-DD")
    first = datetime.combine(index, time(), index.tzinfo) if is_a_day else index
    job = _FROM_CHARTS[instrument.id](index, first, end)
    if (needed := max(job.horizon, index)) > end:
        problem = f"follow-up must reach {needed.date()}, and the charts end by {end.date()}"
        raise InputError(f"--index-date: {problem}; give an earlier date")
    return job


def _from_export(paths: tuple[Path, ...], job: FollowUp, run: Run, until_is_given: bool) -> Cohort:
    result = score_export(export_files(paths), job, run)
    population.report_problems(result)
    cohort = job.cohort(result.scored.tally, paths[0].resolve().name, until_is_given=until_is_given)
    if bad := len(result.findings.faults):
        cohort.warnings.append(f"Lines of the export that could not be read: {bad:,}.")
    return cohort


def _print(instrument: Instrument, report: Json) -> None:
    counts = f"{report['n']:,} patients, {report['events']:,} with the outcome"
    heading(f"{instrument.name} in {report['source']}: {counts}")
    for each in tables(report):
        heading(f"\n{each.title}")
        table(each.rows)
        if each.note:
            paragraph(each.note, "  ")
    if notes := report.get("notes"):
        click.echo()
        paragraph(" ".join(notes))
    if about := about_local_risks(report):
        click.echo()
        paragraph(about)
        click.echo(report.get("configuration", ""), nl=False)
