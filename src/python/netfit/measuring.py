"""Texts and citation data, as tables that are ready targets."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

from . import commands
from .options import Names, PathLike, Sizes, command_options, path_words

if TYPE_CHECKING:
    from pandas import DataFrame


def measure_text(files: PathLike | Iterable[PathLike], sizes: Sizes | None = None, *,
                 pieces: int | None = None, each: bool = False, observe: Names | None = None,
                 **options: object) -> DataFrame:
    """The growth of a text's network of adjacent words, as `netfit measure text` gives it.

    Its other options are keywords too, such as shuffle=10, encoding="latin1" or join=True.
    """
    words = command_options(sizes=sizes, pieces=pieces, each=each, observe=observe, **options)
    return commands.table("measure", "text", *path_words(files), *words)


def measure_citations(files: PathLike | Iterable[PathLike], *, live_since: str | int | date,
                      dates: PathLike | None = None, arxiv_ids: bool = False,
                      until: str | int | date | None = None, **options: object) -> DataFrame:
    """Live and dead papers by their citations, as `netfit measure citations` gives them.

    Its other options are keywords too, such as columns=("citing", "cited").
    """
    words = command_options(live_since=live_since, dates=dates, arxiv_ids=arxiv_ids, until=until,
                            **options)
    return commands.table("measure", "citations", *path_words(files), *words)
