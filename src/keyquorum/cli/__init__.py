"""The `keyquorum` command: options in, one library call, result out."""

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from keyquorum.cli.terminal import say
from keyquorum.errors import DataError, KeyquorumError, KeyquorumWarning
from keyquorum.version import __version__

# Each is a module here with a `command`: a function, or a Typer app for a group of commands.
COMMANDS = (
    "extract",
    "background",
    "train",
    "evaluate",
    "agreement",
    "stats",
    "study",
    "judgements",
    "correlate",
    "tags",
    "convert",
    "panel",
    "serve",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"keyquorum {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Extract keyphrases, learn from many opinions, and evaluate when people disagree."""


def _build_app(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        command = import_module(f"keyquorum.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_warning(message: Warning | str, *_details: Any, **_more: Any) -> None:
    say(f"Warning: {message}")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with 0, with 1 on bad data, or with 2 on bad usage."""
    if arguments is None:
        arguments = sys.argv[1:]
        # The matrices are small, so BLAS threads only cost start-up time and compete with --workers.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # As an exception, a kill lets half-written files be removed.
        signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    with warnings.catch_warnings():
        warnings.simplefilter("always", KeyquorumWarning)
        warnings.showwarning = _show_warning
        try:
            # Loading only the command that was asked for keeps start-up short.
            app = _build_app([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
            app(list(arguments), prog_name="keyquorum")
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except KeyquorumError as error:
            say(f"Error: {error}")
            sys.exit(1 if isinstance(error, DataError) else 2)
        except OSError as error:
            say(f"Error: {error.strerror or error}" + (f": {os.fsdecode(error.filename)}" if error.filename else ""))
            sys.exit(1)
