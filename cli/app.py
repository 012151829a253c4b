"""Finds the command, and turns whatever ends it into a message and an exit code."""

import difflib
import importlib
import io
import os
import sys
import traceback
from typing import Any

import click

from nashcheck.support.collector import kept_to_the_end

from .exit_codes import BAD_INPUT, HOLDS, INTERNAL_ERROR, INTERRUPTED, PIPE_CLOSED

# Each is the `command` of the module of its name, which is imported only when it runs.
_BY_JOB = {
    "Find a game's value": {
        "compare": "Solve games with several backends, and cross-check their claims.",
        "solve": "Solve one game, with proved bounds on its value.",
        "verify": "Judge saved strategies, a claimed value, a policy or a bot.",
    },
    "Read and play a strategy": {
        "show": "Print or draw a game's strategies.",
        "play": "Play at the terminal against the solved strategy.",
    },
    "Liar's Dice": {
        "match": "The chance of winning a whole match, such as Perudo or Bluff.",
        "snyd": "Solve a round with snyd's arguments and printout.",
    },
    "Who beats whom": {
        "dice": "Win chances, cycles and best replies of a set of dice.",
        "rank": "Rank anything compared in pairs, cycles and all.",
    },
    "Measure and publish": {
        "study": "Run a grid of games and solvers from a file.",
        "benchmark": "Time our solvers beside OpenSpiel, LiteEFG and noregret.",
        "report": "Render stored results as a page, a table or a figure.",
        "export": "Write a game, a policy or a certificate for other tools.",
    },
    "Look up": {
        "info": "A game's rules and sizes.",
        "list": "The games, the solvers and their options.",
    },
}
COMMANDS = [name for commands in _BY_JOB.values() for name in commands]


def _command(name: str) -> click.Command:
    return importlib.import_module(f".commands.{name}", __package__).command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            nearest = difflib.get_close_matches(cmd_name, COMMANDS, n=1)
            hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise click.UsageError(f"unknown command {cmd_name!r}.{hint}", ctx)
        return _command(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        from .options import check_repeats

        if command:
            check_repeats(command, click.Context(command, ctx, name), rest)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, commands in _BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nashcheck", message="nashcheck %(version)s")
def nashcheck() -> None:
    """The value of a two-player zero-sum game, checked by a referee that trusts no solver.

    Exit codes: 0 holds, 1 disagrees or refuted, 2 bad input, 3 inconclusive.
    """


def run(given: list[str], is_whole_process: bool) -> int:
    """Run a command, which returns its exit code or None for 0."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return _run(given, is_whole_process)
    except OSError as error:  # Even the message could not be written, and 1 would mean "refuted".
        _drop_unwritten_output()
        return PIPE_CLOSED if isinstance(error, BrokenPipeError) else BAD_INPUT


def _run(given: list[str], is_whole_process: bool) -> int:
    try:
        if is_whole_process and given and given[0] in COMMANDS:
            with kept_to_the_end():
                _command(given[0])
        with nashcheck.make_context("nashcheck", given[:] or ["--help"], obj=given) as context:
            code = nashcheck.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        return _fail("interrupted", INTERRUPTED)
    except OSError as error:
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", BAD_INPUT)
    except MemoryError:
        return _fail("out of memory", BAD_INPUT)
    except ImportError as error:
        return _fail(f"a library is missing: {error}", BAD_INPUT)
    except Exception as error:
        from nashcheck.games import InputError

        if isinstance(error, InputError):
            return _fail(str(error), BAD_INPUT)
        traceback.print_exc()
        return _fail("this is a fault in nashcheck; please report it", INTERNAL_ERROR)
    return code or HOLDS


def _fail(message: str, code: int) -> int:
    from .output import printable

    print(f"nashcheck: {printable(message)}", file=sys.stderr)
    return code


def _drop_unwritten_output() -> None:
    """Python flushes once more as it exits, and would complain of the same closed pipe."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
