"""One point of a model, computed in this process."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from .errors import InputError, show_notes, warn_incomplete
from .options import Names, PathLike, Sizes, native_options, text_of
from .studies import Study, piped

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from pandas import DataFrame


@contextmanager
def point_words(model: Study | None, *parameters: Mapping[str, object]) -> Iterator[list[bytes]]:
    with ExitStack() as stack:
        if isinstance(model, Mapping):
            model = f"/dev/fd/{stack.enter_context(piped(model))}"
        settings = [f"{name}={text_of(value)}" for some in parameters for name, value in some.items()]
        try:
            yield [os.fsencode(word) for word in ([] if model is None else [model]) + settings]
        except InputError as error:
            raise InputError(re.sub(r"^/dev/fd/\d+:\d+: ", "", str(error))) from None


def eval(model: Study, parameters: Mapping[str, float] | None = None, *,
         sizes: Sizes | None = None, replicates: int | None = None, seed: int | None = None,
         observe: Names | None = None, each: bool = False, k_max: int | None = None,
         moments: bool = False, ratio: bool = False, roots: bool = False,
         two_power_law: bool = False, max_edges: int | None = None, threads: int | None = None,
         **values: float | Iterable[float]) -> DataFrame:
    """One point of a model, as `netfit eval` gives it.

    `model` is a name, a study file or a study as a dict. Its parameters come as a dict, as
    keywords, or both: eval("live-dead", k0=65.6, a=0.436, b=12.4, k_max=100).
    """
    import numpy as np
    import pandas as pd

    from . import _native

    options = native_options(
        sizes=sizes, replicates=replicates, seed=seed, observe=observe, each=each, k_max=k_max,
        moments=moments, ratio=ratio, roots=roots, two_power_law=two_power_law,
        max_edges=max_edges, threads=threads)
    with point_words(model, parameters or {}, values) as words:
        columns, notes, problem = _native.eval(words, options)
    show_notes(notes)
    if problem:
        warn_incomplete(problem)
    return pd.DataFrame({name: np.asarray(cells) for name, cells in columns.items()})


def grow(model: Study | None = None, parameters: Mapping[str, float] | None = None, *,
         size: int | None = None, words: int | None = None, seed: int | None = None,
         replicate: int | None = None, from_run: PathLike | None = None,
         max_edges: int | None = None, **values: float) -> NDArray[np.int64]:
    """One network of `size` nodes, as an (E, 2) array in the order of growth.

    The model and its parameters are given as to `eval`. With `words`, the result is a text of so
    many words, as numbers. With `from_run`, a Run or its folder, it is what that run used.
    """
    import numpy as np

    from . import _native

    options = native_options(size=size, words=words, seed=seed, replicate=replicate,
                             max_edges=max_edges, **{"from": from_run})
    with point_words(model, parameters or {}, values) as point:
        numbers, notes = _native.grow(point, options)
    show_notes(notes)
    array = np.array(numbers, np.int64)
    return array if words is not None else array.reshape(-1, 2)
