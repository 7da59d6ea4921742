"""The one DuckDB of a process: closed to the outside, and limited in time and memory."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import Event, Thread
from time import process_time
from typing import Any

import duckdb

from sitegen.values.memory_cap import memory_capped

MOST_SECONDS = 20
SECONDS_FOR_A_MILLION_ROWS = 10  # on top of those
MOST_GIGABYTES = 2

_GLANCE = 0.1  # seconds between looks at the clock
_CONFIG: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "memory_limit": f"{MOST_GIGABYTES}GB",
    # Rows reach every step in one order. Pages have processes of their own, which must be safe to fork.
    "threads": 1,
    "async_threads": 0,
}
_SETTINGS = """
    set TimeZone = 'UTC';
    set Calendar = 'gregorian';
    set error_on_division_by_zero = false;
    set errors_as_json = true;
    set enable_progress_bar = false;
    set lock_configuration = true;
"""


@cache
def _connection_of(process: int) -> duckdb.DuckDBPyConnection:
    opened = duckdb.connect(config=_CONFIG)
    opened.execute(_SETTINGS)
    return opened


def connection() -> duckdb.DuckDBPyConnection:
    return _connection_of(os.getpid())


@contextmanager
def recovering() -> Iterator[None]:
    """After an error of its own, DuckDB refuses all further work. The next query gets a new one."""
    try:
        yield
    except (duckdb.FatalException, duckdb.InternalException):
        _connection_of.cache_clear()
        raise
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise


def one_value(sql: str, *parameters: object) -> Any:
    return connection().execute(sql, parameters).fetchall()[0][0]


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def offering(name: str, function: Callable[..., float | None], texts: int) -> Iterator[None]:
    """Lets SQL call a function from so many texts to a float."""
    parameters: Sequence[Any] = [duckdb.sqltype("VARCHAR")] * texts
    may_give_null: Any = "special"
    connection().create_function(
        name, function, list(parameters), duckdb.sqltype("DOUBLE"), null_handling=may_give_null
    )
    try:
        yield
    finally:
        connection().remove_function(name)


def seconds_for(rows: int) -> int:
    return MOST_SECONDS + SECONDS_FOR_A_MILLION_ROWS * (rows // 10**6)


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """The seconds are the processor's, so that a busy machine refuses nothing more than an idle one."""
    deadline = process_time() + seconds
    is_over = Event()

    def watch() -> None:
        while not is_over.wait(_GLANCE):
            if process_time() > deadline:
                connection().interrupt()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        # DuckDB's own limit leaves out the texts and lists that its functions make.
        with memory_capped(MOST_GIGABYTES * 10**9):
            yield
    finally:
        is_over.set()
        watcher.join()
