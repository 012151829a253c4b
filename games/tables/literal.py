"""The rows of a pasted literal: Python, NumPy, MATLAB, Mathematica or JSON."""

import ast
import contextlib
import re
from itertools import zip_longest
from typing import Any

from ..errors import FormatError

_OPEN = r"(?:[\w.]*(?:array|[mM]atrix|tensor|rbind)\(|c\(|[\[({])"
_START = re.compile(rf"^[ \t]*(?:(\w+) *(?:=|<-)\s*)?{_OPEN}(?!,1\]|1,\] )", re.M)
_TOKEN = re.compile(
    r"(?:#|(?<!\d)%).*|,\s*dtype=[\w.'\"]+|(?<=[\d;,]) *\.\.\.\n"  # passed over
    r"|(?P<quoted>\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*')"
    r"|(?:Fraction|np\.(?:float|int)\d+)\((?P<number>[-+.\de]+(?:, *\d+)?)\)"
    rf"|(?P<open>{_OPEN})|(?P<close>[\])}}])|(?P<mark>[;:\n])"
    r"|(?P<word>[^\s,;:()\[\]{}]+(?: */ *\d+)?)"
)
_END = re.compile(r"[ \t,;]*(?:[#%].*)?(?:\n|$)")
_DEEPEST, _LONGEST_PROSE = 6, 2000


def literal_in(text: str, name: str) -> Any:
    """Nested lists and dictionaries of text, or None. Literals on several lines are rows."""
    rows, prose, end = [], "", 0
    while start := _START.search(text, end, end + _LONGEST_PROSE):
        prose += text[end : start.start()]
        value, end = _bracket(text, start.end(), 0)
        rest, nested = _END.match(text, end), type(value) is list and list in map(type, value)
        reshaped = re.search(r"(row|col) *=", text[start.end() : end])  # as by R's nrow=2
        if nested and (reshaped or (start[1] and not rest)):
            raise FormatError(f"{name} holds code, which is never run: paste what it prints")
        if not value or not rest:
            return None
        rows.append([start[1], *value] if start[1] and isinstance(value, list) else value)
        end = rest.end()
    # Where the other lines hold cells, or a bracket an accountant's (5), it is a CSV after all.
    prose = re.sub(r"(?m)^\s*(#|%|//|from |import ).*", "", prose + text[end:][:_LONGEST_PROSE])
    if not rows or re.search(r"\d[^\w\n]+\d|[,;\t].*\n.*[,;\t]|^\W*\d+\W*$", prose, re.M):
        return None
    return value if len(rows) == 1 else rows if min(map(len, rows)) > 1 else None


def _bracket(text: str, at: int, depth: int) -> tuple[Any, int]:
    """What a bracket holds from `at` on, and where it ends. None if it is never closed."""
    rows: list[list[Any]] = [[]]
    keyed, call = False, text[at - 2 : at - 1].isalpha()
    while depth < _DEEPEST and (token := _TOKEN.search(text, at)):
        kind, at, item = token.lastgroup, token.end(), None
        if kind == "close":
            rows, items = [row for row in rows if row], [item for row in rows for item in row]
            if keyed:
                keys = [tuple(map(str, k)) if isinstance(k, list) else str(k) for k in items[::2]]
                pairs = dict(zip(keys, items[1::2], strict=False))
                return pairs if 2 * len(pairs) == len(items) else None, at
            if all(isinstance(item, str) for item in items):
                # In MATLAB a semicolon or a new line ends a row.
                return rows if rows[1:] and not depth else items, at
            return items[0] if call and not items[1:] else items, at
        if kind in (None, "mark"):
            keyed = keyed or token[0] == ":"
            rows += [[]] if kind else []
            continue
        if kind == "open":
            item, at = _bracket(text, at, depth + 1)
        elif kind == "quoted":
            with contextlib.suppress(SyntaxError):
                item = ast.literal_eval(token[0].replace("\\/", "/"))
        else:
            item = "" if token[0] in ("None", "null") else token[kind].replace(",", "/")
        if item is None:
            break
        rows[-1].append(item)
    return None, at


def literal_rows(data: Any, name: str, keys: str | None, ways: str) -> list[list[str]]:
    """`keys` says whether a dictionary's keys label "rows" or "columns". `ways` spells both."""
    lists = [v for v in data.values() if v and type(v) is list] if type(data) is dict else []
    # A dictionary may wrap one table, with its name or its labels.
    if len(tables := [v for v in lists if len(data) == 1 or str not in map(type, v)]) == 1:
        side = data.get("index") or data.get("rows") or data.get("names")
        top = data.get("columns") or data.get("cols") or data.get("names")
        (data,) = tables
        if side in lists and top in lists and side != data:
            data = [["", *top], *([a, *row] for a, row in zip_longest(side, data, fillvalue=""))]
    if isinstance(data, dict) and all(isinstance(value, str) for value in data.values()):
        data = [[*(key if isinstance(key, tuple) else [key]), cell] for key, cell in data.items()]
    elif isinstance(data, dict):
        if keys not in ("rows", "columns"):
            doubt = "its keys may label the rows or, as pandas writes them, the columns"
            raise FormatError(f"{name}: {doubt}. Say which with {ways}.")
        lines = _under_titles([*data.values()])
        labels = [""] * (len(lines) - len(data)) + [*data]
        data = [[label, *line] for label, line in zip(labels, lines, strict=True)]
        data = data if keys == "rows" else [*map(list, zip_longest(*data, fillvalue=""))]
    elif all(isinstance(cell, str) for cell in data) and ">" not in "".join(data):
        data = [data]
    return [[_cell(cell, name) for cell in row] for row in _under_titles(data)]


def _under_titles(rows: list[Any]) -> list[Any]:
    """Each as a list. Dictionaries become rows under their keys."""
    if not all(isinstance(row, dict) for row in rows):
        return [row if isinstance(row, list) else [row] for row in rows]
    titles = list(dict.fromkeys(title for row in rows for title in row))
    return [titles, *([row.get(title, "") for title in titles] for row in rows)]


def _cell(cell: Any, name: str) -> str:
    if isinstance(cell, dict) or not all(isinstance(part, str) for part in cell):
        raise FormatError(f"{name} holds more than one table, or is nested too deeply for one")
    return cell if isinstance(cell, str) else f"({', '.join(cell)})"
