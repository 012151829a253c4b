"""All that only the files of earlier releases need, so that the rest of the code knows today's.

Everything here works on plain data, as JSON gives it, and imports nothing of the floors above.
Its words and numbers are those of the release that it names, so they never follow today's.
"""

import contextlib
import os
import re
from collections.abc import Mapping
from decimal import Context, Decimal
from typing import Any

import numpy as np

# Certificates

# The SHA-256 of each released `check_certificate.py`. Today's checker may replace these.
RELEASED_CHECKERS = ("dcd99062bf72216916048f912f87a8554f110b158adac3d3f6e790414a096abd",)


# Games

# 0.1.0 took the reveals of a public game that miss 1 by this much, and stored them.
REVEAL_TOLERANCE = 1e-12


def renumbered_payoffs(
    kind: np.ndarray, child_count: np.ndarray, codes: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """0.1.0 sorted the payoffs of an array, which so had another fingerprint than the same list.

    Gives a matrix's codes in the order in which a walk meets them, and each new one's old code.
    None for any other tree.
    """
    first_leaf = 1 + int(child_count[0])
    if first_leaf == 1 or (kind[1:first_leaf] != 1).any() or child_count[first_leaf:].any():
        return None
    old_codes = codes[np.sort(np.unique(codes, return_index=True)[1])]
    new_code = np.zeros(old_codes.max() + 1, np.int32)
    new_code[old_codes] = np.arange(len(old_codes))
    return new_code[codes], old_codes


# Hold'em

_RANKS = "akqjt98765432"
_TWO_RANKS_AND_PLUS = re.compile(f"([{_RANKS}])[^{_RANKS}]*([{_RANKS}])[^{_RANKS}]*[+]")
_BARE_NUMBER = re.compile(r"(\d{1,105}\.?\d{0,99}|\.\d{1,99})(e[-+]?\d{1,3})?", re.IGNORECASE)


def migrate_spot(written: Mapping[str, str]) -> dict[str, str]:
    """A spot in the notation of 0.1.0, spelt again so that it means what it did."""
    spot = dict(written)
    for key, text in written.items():
        if key in ("oop", "ip"):
            spot[key] = _respelt_range(text)
        elif key.endswith(("bets", "raises")):
            spot[key] = _respelt_sizes(text)
    return spot


def _respelt_range(text: str) -> str:
    """One entry for each of its tokens, with the weight that it had."""
    tidy = re.sub("[\u2010-\u2014\u2212]", "-", " ".join(re.sub("#.*", "", text).split()))
    entries, around = [], "1"
    for token in re.findall(r"\[[^][]*\]|[^][,;\s]+", re.sub(" ?([-:@]) ?", r"\1", tidy)):
        if token.startswith("["):
            number = token[1:-1].strip().replace(",", ".")
            around = "1" if number.startswith("/") else number.removesuffix("%") + "%"
            continue
        hands, mark, number = re.split("([:@]|$)", token, maxsplit=1)
        if hands.startswith("!"):
            entries.append(f"!{_respelt_hands(hands[1:])}")
        elif mark == "@":
            entries.append(f"{_respelt_hands(hands)}:{number.removesuffix('%')}%")
        else:
            entries.append(f"{_respelt_hands(hands)}:{_respelt_weight(number) if mark else around}")
    return ", ".join(entries)


def _respelt_hands(hands: str) -> str:
    """After a connector, `+` raised both cards: `T9s+` was `T9s-AKs`."""
    if hands == "100%":
        return "random"
    tidy = hands.lower().replace("10", "t")
    if not (ranks := _TWO_RANKS_AND_PLUS.fullmatch(tidy)):
        return hands
    high, low = sorted(map(_RANKS.index, ranks.groups()))
    if high == 0 or low != high + 1:
        return hands
    start = tidy.removesuffix("+")
    return f"{start}-{start.translate(str.maketrans(_RANKS[high : high + 2], 'ak'))}"


def _respelt_weight(number: str) -> str:
    """A bare number above 1 was a multiple."""
    if _BARE_NUMBER.fullmatch(number) and Decimal(number) > 1:
        return f"{Decimal(number).scaleb(2, Context(prec=210)):f}%"
    return number


def _respelt_sizes(text: str) -> str:
    """The sizes that 0.1.0 saw, parted so that no two can be taken for one."""
    tidy = re.sub(r"(?<=\d) (?=%|x)|(?<=all) (?=in)|(?<=%) ?pot", "", text.lower())
    tidy = re.sub(r"([./]\d+) pot", r"\1pot", tidy)
    tidy = re.sub(r"(\.\d{3})c", r"\g<1>0c", tidy)
    return ", ".join(token for token in re.split(r"[\s,;+]+", tidy) if token not in ("", "none"))


# Runs

# What 0.1.0 asked of a solver that ended before its budget, had it been given no target.
_USUAL_GAP = 1e-3
_FIRST_BACKENDS = ("glop", "cbc", "highs", "openspiel", "cfr", "grow")


def migrate_run(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A run with today's keys and statuses. The types of its fields must have been checked."""
    run = dict(stored)
    written = run.get("source") or run["solver"]
    family, _, options = written.replace(" ", "").partition(":")
    if "backend" not in run and family == "auto":
        noted = re.match(r"by (?:cfr, then )?(\w+)", run.get("note") or "")
        run["backend"] = noted[1] if noted else None
    if "method" not in run:
        run["method"] = _method_of(run, written)
    if "death" not in run:
        run["death"] = _death_of(run)
    if "curve_iterations" not in run:
        gaps = [upper - lower for _, lower, upper in run.get("curve", ())]
        run["curve_iterations"] = [None] * len(gaps)
        run["last_gap"] = gaps[-1] if gaps else None
    if "code" not in run:
        run["code"] = "0.1.0"
        if run.get("status") == "solved":
            run["status"], run["reason"] = _ending_of_solved_run(run)
        if family == "cfr" and "rule=pcfr+" in options and "gamma=" not in options:
            remark = "in 0.1.0, pcfr+ averaged with gamma=5, and not its paper's 2"
            run["note"] = "; ".join(filter(None, (run.get("note"), remark)))
    return run


def _method_of(run: Mapping[str, Any], written: str) -> str:
    """Up to 0.2.0, only a solver's name told which runs are one opinion."""
    if own := re.fullmatch(r"(.*?\.py)(?::(\w*))?(?:[,:].*)?", written, re.I | re.S):
        file = own[1]
        with contextlib.suppress(ValueError):  # on another drive
            file = os.path.relpath(file)
        return f"{file}:{own[2] or 'solve'}"
    family = re.split("[: ]", written.strip())[0]
    if family == "auto":
        return run.get("backend") or family
    return family if family in _FIRST_BACKENDS else run["solver"].partition(":")[0]


def _death_of(run: Mapping[str, Any]) -> str | None:
    """Up to 0.2.0, only the words of its reason told that a run had lost its worker."""
    told = re.match(r"the worker (?:was )?(killed|crashed|hung|stopped)", run.get("reason") or "")
    if run.get("status") != "failed" or not told:
        return None
    return "hung" if told[1] == "stopped" else told[1]


def _ending_of_solved_run(run: Mapping[str, Any]) -> tuple[str, str | None]:
    """0.1.0 called any run `solved` that ended by itself under a budget, or with a false claim."""
    status = "solved"
    budget, iterations = run.get("budget"), run.get("iterations") or 0
    if budget and run.get("exact") is None:
        if iterations > budget:
            return "stopped", "it gave no answer within the budget"
        if iterations == budget or "as its next answer was late" in (run.get("note") or ""):
            status = "spent"
        elif run.get("gap") is None or run["gap"] > _USUAL_GAP:
            return "stopped", "the solver ended short of its budget"
    if run.get("failed_claims"):
        return "failed", "the referee refuted a claim"
    return status, None


# Studies

# The settings that every key of a study's run has held since the first release.
_FIRST_SETTINGS = ("gap", "time_limit", "memory_limit", "seed", "exact", "refine", "max_nodes")


def settings_in_key(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A later setting counts only where it is used, so that stored runs keep their keys."""
    return {
        name: value
        for name, value in settings.items()
        if name in _FIRST_SETTINGS or value is not None
    }
