"""How a command ends when it cannot finish: with a line and a status, and no traceback."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from dcnet.errors import DcnetError, SettingsError


class _Terminated(BaseException):
    """A `kill`, which unwinds as Ctrl-C does, so that no draft or worker is left."""


@contextmanager
def reported() -> Iterator[None]:
    """Turn signals, and the errors that a user can cause, into messages."""
    handler = signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    except BrokenPipeError:
        _drop_unwritten()
        sys.exit(0)
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(128 + signal.SIGINT)
    except _Terminated:
        click.echo("Terminated.", err=True)
        sys.exit(128 + signal.SIGTERM)
    except SettingsError as error:
        raise click.UsageError(str(error)) from None
    except DcnetError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        _drop_unwritten()
        raise click.ClickException(
            f"{error.filename or 'output'}: {error.strerror or error}"
        ) from None
    except MemoryError:
        raise click.ClickException("out of memory") from None
    finally:
        signal.signal(signal.SIGTERM, handler)


def _terminate(*_: object) -> None:
    raise _Terminated


def _drop_unwritten() -> None:
    """Python would otherwise try standard output again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
