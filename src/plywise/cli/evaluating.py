"""`eval`, for any game: the arena with a progress bar, then a table, JSON or charts."""

from collections.abc import Mapping
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from plywise.arena import Contestant, Measure, Report, evaluate
from plywise.cli import output
from plywise.files import replacing
from plywise.views.reports import report_table


def compare(
    contestants: Mapping[str, Contestant],
    measures: Mapping[str, Measure],
    games: int,
    seed: int,
    plot: Path | None,
    as_json: bool,
) -> list[Report]:
    """Evaluate each agent on the same seeds. The charts show the first measure, and time."""
    reports = []
    for agent, contestant in contestants.items():
        reports.append(_evaluate_with_progress(agent, contestant, measures, games, seed))
        if as_json:
            output.print_json(reports[-1].as_json())
    if not as_json:
        output.console.print(report_table(reports))
    if plot:
        from plywise.views.charts import comparison_chart  # Matplotlib is slow to import.

        with replacing(plot) as draft:
            comparison_chart(reports, next(iter(measures))).savefig(draft)
    return reports


def _evaluate_with_progress(
    agent: str, contestant: Contestant, measures: Mapping[str, Measure], games: int, seed: int
) -> Report:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    hidden = not output.status.is_terminal
    with Progress(*columns, console=output.status, transient=True, disable=hidden) as progress:
        task = progress.add_task(output.printable(agent), total=games)
        return evaluate(agent, contestant, measures, games, seed, lambda _: progress.advance(task))
