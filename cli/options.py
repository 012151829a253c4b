"""The flags that several commands share, so that each means the same everywhere."""

import functools
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any, get_args

import click

from nashcheck.games.game import MAX_NODES
from nashcheck.solvers.run.settings import SOLVE_GAP, Refinement, Settings
from nashcheck.support.document.writers import report_output
from nashcheck.support.files import forcing, guarding_inputs

from .pot import gap_of_share

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Quantity(click.ParamType):
    """A number with an optional unit."""

    def __init__(self, name: str, units: dict[str, float], examples: str) -> None:
        self.name, self._units, self._examples = name, units, examples

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        found = re.fullmatch(r"\s*([0-9.]+(?:e[-+]?[0-9]+)?)\s*([a-z]*)\s*", str(value).lower())
        try:
            return float(found[1]) * self._units[found[2]]  # type: ignore[index]
        except (TypeError, KeyError, ValueError):
            self.fail(f"{value!r} is not like {self._examples}", param, ctx)


SECONDS = Quantity("seconds", {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}, "30, 90s, 5m or 2h")
MEGABYTES = Quantity(
    "megabytes",
    dict.fromkeys(("", "m", "mb", "mib"), 1.0) | dict.fromkeys(("g", "gb", "gib"), 1024.0),
    "500, 500MB or 8GB",
)
COUNT = Quantity("count", {"": 1, "k": 1e3, "m": 1e6}, "2000000, 2e6 or 2M")


class _PotShare(float):
    """A gap that was given in percent."""


def _gap(value: Any) -> float:
    return _PotShare(float(value[:-1]) / 100) if str(value).endswith("%") else float(value)


def _one_solver(context: click.Context, parameter: click.Parameter, names: tuple[str, ...]) -> str:
    if len(names) > 1:
        raise click.BadParameter("give one solver here; `nashcheck compare` takes several")
    return names[0]


def _report_paths(
    context: click.Context, parameter: click.Parameter, paths: tuple[str, ...]
) -> tuple[str, ...]:
    for path in paths:
        report_output(path)
    return paths


def _picture_path(context: click.Context, parameter: click.Parameter, path: str | None) -> Any:
    if path:  # matplotlib loads slowly
        from nashcheck.support.document.picture_file import picture_output

        picture_output(path)
    return path


def with_options(function: Callable[..., Any], options: Sequence[Decorator]) -> Callable[..., Any]:
    """The help lists them in this order."""
    for option in reversed(options):
        function = option(function)
    return function


# Each command words the help of these for itself. A path is checked before the long work.
solvers_option = functools.partial(click.option, "-s", "--solver", "solvers", multiple=True)
picture_option = functools.partial(
    click.option, "--picture", metavar="FILE", callback=_picture_path
)
reports_option = functools.partial(
    click.option, multiple=True, metavar="FILE", callback=_report_paths
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
exact_option = click.option("--exact", is_flag=True, help="Prove the value as a fraction.")
lock_option = click.option(
    "--lock", metavar="FILE", help="A policy: the mixes that it names become a part of the rules."
)
as_stored_option = click.option(
    "--as-stored", is_flag=True, help="Keep to the stored mixes, and solve no position on demand."
)
no_cache_option = click.option("--no-cache", is_flag=True, help="Solve afresh, and keep nothing.")
refine_option = click.option(
    "--refine",
    type=click.Choice(get_args(Refinement)),
    help="Give strategies that punish the opponent's mistakes.",
)
report_option = reports_option(
    "--report",
    "reports",
    help="Write a report: .html, .md, .csv or .tex; or its figure: .pdf, .svg or .png.",
)
solver_option = click.option(
    "-s",
    "--solver",
    multiple=True,  # or click would quietly keep the last of several
    default=["auto"],
    callback=_one_solver,
    help="A solver from `nashcheck list`.  [default: auto]",
)
max_nodes_option = click.option(
    "--max-nodes",
    type=COUNT,
    default=MAX_NODES,
    callback=lambda context, parameter, count: int(min(count, 2**31 - 1)),
    help=f"The most nodes that a game tree may have.  [default: {MAX_NODES}]",
)


def budget_options(function: Callable[..., Any]) -> Callable[..., Any]:
    def whole(context: click.Context, parameter: click.Parameter, count: float | None) -> Any:
        return int(count) if count is not None and count % 1 == 0 else count

    helps = {
        "--iterations": "A budget for each iterative solver. Then --gap and --time-limit have no "
        "default.",
        "--nodes-touched": "The same, in nodes of the game tree: fair to solvers that sample.",
    }
    options = [click.option(flag, type=COUNT, callback=whole, help=helps[flag]) for flag in helps]
    return with_options(function, options)


def side_by_side_options(things: str) -> Decorator:
    """--jobs and --scheduler, for a command that has many runs or rounds to do."""
    options = (
        click.option(
            "--jobs",
            type=click.IntRange(1, 1024),
            default=1,
            help=f"{things.capitalize()} side by side.  [default: 1]",
        ),
        click.option(
            "--scheduler", metavar="ADDRESS", help=f"Send the {things} to this Dask scheduler."
        ),
    )

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def checked(**given: Any) -> Any:
            if was_given("jobs") and given["scheduler"]:
                raise click.UsageError(
                    "give --jobs or --scheduler, not both: a cluster has its own size"
                )
            return function(**given)

        return with_options(checked, options)

    return decorate


def force_option(function: Callable[..., Any]) -> Callable[..., Any]:
    """For every command that writes a file. It also protects the files that the command reads."""

    @click.option("--force", is_flag=True, help="Replace any existing file but an input.")
    @functools.wraps(function)
    def writing(force: bool, **given: Any) -> Any:
        with guarding_inputs(), forcing(force):
            return function(**given)

    return writing


def settings_options(
    gap: float = SOLVE_GAP,
    time_limit: float | None = None,
    *,
    unset_time_limit: str = "none",
    unset_seed: str = "0",
) -> Decorator:
    """Adds --gap, --time-limit, --memory-limit, --seed and --max-nodes to a command.

    The command gets them as one `settings`, with any --exact, --refine and budget.
    The `unset_` texts tell the help what the command does where that flag is not given.
    """
    usual_time = unset_time_limit if time_limit is None else f"{time_limit:g}"
    options = (
        click.option(
            "--gap",
            type=_gap,
            metavar="FLOAT",
            default=gap,
            help=f"The target for upper - lower; 0.2% is of a pot.  [default: {gap:g}]",
        ),
        click.option(
            "--time-limit",
            type=SECONDS,
            default=time_limit,
            help=f"For each run, as in 30, 5m or 2h.  [default: {usual_time}]",
        ),
        click.option(
            "--memory-limit",
            type=MEGABYTES,
            help="For each run, as in 500 or 8GB.  [default: most of what is free]",
        ),
        click.option(
            "--seed", type=int, default=0, help=f"For whatever is random.  [default: {unset_seed}]"
        ),
        max_nodes_option,
    )

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def with_settings(**given: Any) -> Any:
            games = given.get("games") or [given[k] for k in ("name", "subject") if given.get(k)]
            has_budget = given.get("iterations") or given.get("nodes_touched")
            if isinstance(given["gap"], _PotShare):
                given["gap"] = gap_of_share(given["gap"], games)
            elif has_budget and not was_given("gap"):
                given["gap"] = 0.0
            elif not was_given("gap"):
                given["gap"] = gap  # click has made a plain float of it
            if has_budget and not was_given("time_limit"):
                given["time_limit"] = None
            names = [each.name for each in fields(Settings) if each.name in given]
            settings = Settings(**{name: given.pop(name) for name in names})
            return function(settings=settings, **given)

        return with_options(with_settings, options)

    return decorate


def was_given(option: str) -> bool:
    source = click.get_current_context().get_parameter_source(option)
    return source is not click.core.ParameterSource.DEFAULT


def check_repeats(command: click.Command, context: click.Context, arguments: list[str]) -> None:
    """click keeps only the last value of a repeated flag, and says nothing."""
    order = command.make_parser(context).parse_args(arguments[:])[2]
    for option in dict.fromkeys(order):
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and order.count(option) > 1:
            problem = f"{option.opts[-1]} is given more than once"
            if option.type is click.STRING:  # such as a file to read or to write
                raise click.UsageError(f"{problem}, and takes one value", context)
            click.echo(f"note: {problem}, and only the last counts", err=True)


def command_line() -> str:
    """The command now running, as it would be typed."""
    return shlex.join(["nashcheck", *click.get_current_context().find_root().obj])
