"""Studies as Python holds them, and YAML as netfit writes it."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Union

from .errors import InputError
from .options import PathLike

Study = Union[PathLike, Mapping[str, Any]]


def is_table(value: object) -> bool:
    return hasattr(value, "to_csv") and hasattr(value, "columns")


def plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"a study cannot hold a {type(value).__name__} here")


def to_yaml(value: object) -> str:
    """JSON is YAML, and says the type of every value."""
    return json.dumps(value, default=plain, ensure_ascii=False)


def read_yaml(file: Path) -> Any:
    """By YAML 1.2. PyYAML alone takes 1e-05 for a text, and a parameter `on` for True."""
    import yaml

    class Loader(yaml.SafeLoader):
        yaml_implicit_resolvers: dict[Any, Any] = {}

    for tag, pattern in [("null", "~|null|"), ("bool", "true|false"), ("int", "-?(0|[1-9][0-9]*)"),
                         ("float", r"-?(\d+(\.\d*)?(e[-+]?\d+)?|\.inf|\.nan)")]:
        resolver = (f"tag:yaml.org,2002:{tag}", re.compile(f"({pattern})$"))
        Loader.yaml_implicit_resolvers.setdefault(None, []).append(resolver)
    try:
        return yaml.load(file.read_text(encoding="utf-8", errors="replace"), Loader)
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {file}: {error}") from None


def name_of(study: Study) -> str:
    """The name of its folder in results/."""
    keys: object = study
    if not isinstance(study, Mapping):
        with suppress(InputError):  # netfit will say what is wrong with it
            keys = read_yaml(Path(study))
    for key, value in keys.items() if isinstance(keys, Mapping) else []:
        if str(key).lower() == "name":
            return str(value)
    return "study" if isinstance(study, Mapping) else Path(study).stem


class TableFiles:
    """Lends a study's DataFrames a file each, until the run has stored its own copies.

    A path is part of the study, so it depends only on the run's folder and the table.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.abspath(folder))
        self.absent = [path for path in (self.folder, *self.folder.parents) if not path.exists()]
        self.lent: list[Path] = []

    def replace(self, value: Any, key: str = "") -> Any:
        """`value`, the value of `key`, with a path for each table."""
        if is_table(value):
            return {"file": self.write(value, key)} if key == "target" else self.write(value, "table")
        if key == "files" and isinstance(value, Mapping):
            return [self.write(table, str(name)) for name, table in value.items()]
        if key == "files" and isinstance(value, (list, tuple)) and any(map(is_table, value)):
            raise InputError('each table needs a name; give files as {"name": table, ...}')
        if isinstance(value, Mapping):
            return {name: self.replace(item, str(name).rpartition(".")[2].lower())
                    for name, item in value.items()}
        return [self.replace(item, key) for item in value] if isinstance(value, (list, tuple)) else value

    def write(self, table: Any, name: str) -> str:
        if not is_table(table) or not re.fullmatch(r"[^/\0]{1,200}", name):
            raise InputError(f"{name!r} must be a short name without a slash, of a DataFrame")
        text = table.to_csv(index=all(table.index.names), na_rep="nan").encode()
        file = self.folder / f".table-{hashlib.sha256(text).hexdigest()[:16]}" / f"{name}.csv"
        self.lent.append(file.parent)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text)
        return str(file)

    def remove(self) -> None:
        for folder in self.lent:
            shutil.rmtree(folder, ignore_errors=True)
        for folder in self.absent if self.lent else []:
            with suppress(OSError):  # it holds a run now
                folder.rmdir()


@contextmanager
def piped(study: Mapping[str, Any]) -> Iterator[int]:
    """A descriptor to read the study from. netfit then starts its paths from the working folder."""
    from threading import Thread

    text = to_yaml(study).encode(errors="surrogateescape")
    reading, writing = os.pipe()

    def write() -> None:
        with suppress(BrokenPipeError), open(writing, "wb") as pipe:
            pipe.write(text)

    Thread(target=write, daemon=True).start()
    try:
        yield reading
    finally:
        os.close(reading)
