"""Print how a data file is read: its columns and their types, and every row that is left out."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sitegen.commands._arguments import typed_path
from sitegen.commands._console import say
from sitegen.problems import Mistake, WrongCall
from sitegen.values.choices import DATE_ORDERS, TYPES, FileChoices


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=typed_path, metavar="FILE", help="several, or a name with `*`, are joined end to end")
    add("--sheet", help="the sheet of a workbook")
    add("--types", action="append", default=[], metavar="COLUMN=TYPE", help=f"one of {', '.join(TYPES)}")
    add("--dates", choices=DATE_ORDERS, metavar="ORDER", help=", ".join(DATE_ORDERS))
    add("--decimal", metavar="MARK", help="the decimal mark")
    add("--missing", action="append", metavar="TEXT", help="a cell that means that nothing is known")
    add("--header", action="append", metavar="LINE", help="a line of column names, or none")
    add("--encoding", help="such as windows-1251")
    add("--keep", action="append", metavar="TEXT", help="a cell of a row that is data")
    add("--skip", action="append", metavar="TEXT", help="a cell of a row that is not")


def run(arguments: Namespace) -> int:
    # Imported here so that `sitegen --help` does not wait for numpy.
    from sitegen.reading.attachments import matching
    from sitegen.reading.sheets import read_files
    from sitegen.reading.sheets.account import account_of

    paths = []
    for path in arguments.files:
        names = [each.name for each in path.parent.iterdir()] if "*" in path.name and path.parent.is_dir() else []
        paths += [path.parent / name for name in matching(path.name, names)] or [path]
    for path in paths:
        if not path.is_file():
            raise WrongCall(f"there is no file {path}")
    name = paths[0].as_posix() if len(paths) == 1 else f"{len(paths)} files"
    contents = ((path.as_posix(), _content(path)) for path in paths)
    say("\n".join(account_of(read_files(name, contents, arguments.sheet, _choices(arguments)))))
    return 0


def _content(path: Path) -> bytes:
    from sitegen.reading.sheets import require_modest

    require_modest(path.as_posix(), path.stat().st_size)
    return path.read_bytes()


def _choices(arguments: Namespace) -> FileChoices:
    given = {key: getattr(arguments, key) for key in FileChoices._fields}
    given["types"] = dict(pair.rpartition("=")[::2] for pair in arguments.types)
    try:
        return FileChoices.written(**given)
    except Mistake as mistake:
        raise WrongCall(str(mistake)) from None
