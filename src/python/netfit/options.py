"""Python's values as the words of a command. netfit checks them, so nothing here does."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Union

PathLike = Union[str, "os.PathLike[str]"]
Sizes = Union[int, str, Iterable[int]]
Names = Union[str, Iterable[str]]

REPEATED = {"subject"}


def text_of(value: object) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(text_of, value))
    return str(value)


def given(options: Mapping[str, object]) -> dict[str, object]:
    return {name.replace("_", "-"): value for name, value in options.items()
            if value is not None and value is not False}


def command_options(**options: object) -> list[str]:
    """k_max=10 is --k-max=10, each=True is --each, and a list is joined by commas."""
    words = []
    for name, value in given(options).items():
        values = value if name in REPEATED and isinstance(value, (list, tuple)) else [value]
        words += [f"--{name}" if one is True else f"--{name}={text_of(one)}" for one in values]
    return words


def native_options(**options: object) -> dict[str, bytes]:
    return {name: os.fsencode(text_of(value)) for name, value in given(options).items()}


def path_word(path: PathLike) -> str:
    """So that a file is never taken for an option."""
    word = os.fsdecode(path)
    return f"./{word}" if word.startswith("-") else word


def path_words(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [path_word(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]
