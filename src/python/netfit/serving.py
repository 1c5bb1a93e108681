"""Makes a Python function a model."""

from __future__ import annotations

import inspect
import json
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, TextIO

USUAL = ("parameters", "seed", "size")


def serve(function: Callable[..., object]) -> None:
    """Answers netfit's tasks until it has no more, in a script that a study names as its `program`.

    `function(parameters, seed, size)` returns the answer: {"edges": ...}, {"words": ...}, named
    numbers, or {"error": "why"} for a point without a result. Edges or words may also come bare.
    Lists and NumPy arrays both do. For the values of `over`, add an argument of that name.

    What the function prints goes to standard error. If it raises, the task fails with the traceback.
    """
    call = caller(function)
    tasks, answers = take_standard_streams()
    for line in tasks:
        answer = named(call(json.loads(line)))
        print(json.dumps(answer, default=listed, separators=(",", ":")), file=answers, flush=True)


def take_standard_streams() -> tuple[TextIO, TextIO]:
    """By their descriptors, so that compiled code and child processes cannot reach them either."""
    # Never closed: netfit kills a program whose output ends, and would cut its traceback short.
    tasks = open(os.dup(0), encoding="utf-8", closefd=False)
    answers = open(os.dup(1), "w", encoding="utf-8", closefd=False)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()  # what the script printed before
    sys.stdout = sys.stderr
    return tasks, answers


def caller(function: Callable[..., object]) -> Callable[[dict[str, Any]], object]:
    """The first three arguments may have any names. Others are asked for by theirs."""
    arguments = inspect.signature(function).parameters.values()
    by_place = [one.name for one in arguments if one.kind < one.VAR_POSITIONAL][:len(USUAL)]
    if any(one.kind == one.VAR_POSITIONAL for one in arguments):
        by_place += USUAL[len(by_place):]
    by_name = {one.name for one in arguments} - {*by_place}
    takes_any = any(one.kind == one.VAR_KEYWORD for one in arguments)

    def call(task: dict[str, Any]) -> object:
        # Over n, an argument called n is still the size.
        keys = [name if name in task and name != "n" else usual for name, usual in zip(by_place, USUAL)]
        further = {key: value for key, value in task.items()
                   if key not in keys and key not in by_place and (takes_any or key in by_name)}
        return function(*map(task.get, keys), **further)

    return call


def listed(value: Any) -> object:
    """Arrays and NumPy's numbers; or sets, ranges, generators and views of edges."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def named(answer: Any) -> Mapping[str, object]:
    if isinstance(answer, Mapping):
        return dict(answer)
    if isinstance(answer, str) or not hasattr(answer, "__iter__"):
        raise TypeError(f'the function returned {answer!r:.60}; return a dict, such as {{"y": 1.5}}')
    items: Any = listed(answer)
    pairs = not items or (hasattr(items[0], "__iter__") and not isinstance(items[0], str))
    return {"edges" if pairs else "words": items}
