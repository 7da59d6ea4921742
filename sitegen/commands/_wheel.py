"""The sitegen that is running, packed as a wheel, so that another machine can install the very same."""

import io
import tomllib
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from sitegen import __version__
from sitegen.problems import Refused
from sitegen.rendering.litter import is_litter

_PACKAGE = Path(__file__).parents[1]
_WHEEL = "Wheel-Version: 1.0\nGenerator: sitegen\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_ENTRY_POINTS = "[console_scripts]\nsitegen = sitegen.cli:run\n"


class _Project(NamedTuple):
    python: str
    dependencies: list[str]


def own_wheel() -> tuple[str, bytes]:
    """Its file name and content. The same code gives the same bytes."""
    project = _project()
    name = f"sitegen-{__version__}"
    fields = ["Metadata-Version: 2.1", "Name: sitegen", f"Version: {__version__}"]
    fields += [f"Requires-Python: {project.python}", *(f"Requires-Dist: {each}" for each in project.dependencies)]
    files = _own_files() | {
        f"{name}.dist-info/METADATA": "".join(f"{field}\n" for field in fields).encode(),
        f"{name}.dist-info/WHEEL": _WHEEL.encode(),
        f"{name}.dist-info/entry_points.txt": _ENTRY_POINTS.encode(),
    }
    record = f"{name}.dist-info/RECORD"
    rows = [f"{path},sha256={_hash(content)},{len(content)}\n" for path, content in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for path, content in files.items():
            entry = ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return f"{name}-py3-none-any.whl", packed.getvalue()


def is_own(wheel: Path) -> bool:
    try:
        with ZipFile(wheel) as archive:
            theirs = {path: archive.read(path) for path in archive.namelist() if path.startswith("sitegen/")}
    except BadZipFile:
        return False
    return theirs == _own_files()


def _own_files() -> dict[str, bytes]:
    files = {file.relative_to(_PACKAGE.parent).as_posix(): file for file in _PACKAGE.rglob("*") if file.is_file()}
    wanted = (path for path in sorted(files) if "__pycache__" not in path and not is_litter(path))
    return {path: files[path].read_bytes() for path in wanted}


def _project() -> _Project:
    """In a checkout, what was recorded when it was installed may be out of date."""
    settings = _PACKAGE.parent / "pyproject.toml"
    project = tomllib.loads(settings.read_text("utf-8")).get("project", {}) if settings.is_file() else {}
    if project.get("name") == "sitegen":
        return _Project(project["requires-python"], project["dependencies"])
    try:
        installed = metadata.distribution("sitegen")
    except metadata.PackageNotFoundError:
        raise Refused("sitegen was not installed as a package, so the workflow needs --source") from None
    dependencies = [each for each in installed.requires or () if "extra ==" not in each]
    return _Project(installed.metadata["Requires-Python"], dependencies)


def _hash(content: bytes) -> str:
    return urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
