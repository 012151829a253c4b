"""A tree of PioSOLVER's: lines such as `#Pot#55`, and perhaps the commands that build it."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from nashcheck.support.errors import FormatError, located
from nashcheck.support.text import quoted

from ..betting import STREETS
from ..cards import COMBOS, RANKS, combo_name, off_the_board, read_board
from ..chips import Chips, chips_text, read_chips
from ..keys import PLAYERS, RAKE_REFUSAL, SIZE_CASES, Entries, WrittenValue, size_keys
from ..listed_tree import lines_text
from ..ranges import read_range
from ..weights import plain_share

MARK = re.compile(r"^[ \t]*#(Range[01]|Board|Pot|EffectiveStacks)#", re.M | re.I)

_KEY_OF = {"Board": "board", "Pot": "pot", "EffectiveStacks": "stack"}
_KEY_OF |= {"Range0": "oop", "Range1": "ip"}
_FIELD_OF = {"bets": "BetSize", "raises": "RaiseSize", "donks": "DonkBetSize"}
# Each counts only if a switch is on, and that switch is refused.
_SWITCHED = re.compile(
    r"cap(mode|perstreet)?|unified(bet|raise)afterraise|mergesimilarbetsthreshold"
    r"|icm\.(icmformat|payouts|stacks)|treebuilding"
)
_OFF = ("", "0", "false")
# Each repeats a setting, and must agree with it.
_REPEATS = {"set_board": "board", "set_pot": "pot", "set_eff_stack": "stack", "set_range": "range"}
# They have no bearing on the game.
_COMMANDS = ("set_isomorphism", "clear_lines", "build_tree", "set_accuracy", "go")
# The two spellings of a range may be rounded to different places.
_SAME_WEIGHT = 0.01
_DECK = [rank + suit for rank in RANKS[::-1] for suit in "cdhs"]
_COMBOS = [combo_name(card, lower) for n, card in enumerate(_DECK) for lower in _DECK[:n]]


def read(text: str, path: str) -> Entries:
    settings = _Settings(text, path)
    if missing := [f"#{name}#" for name in _KEY_OF if not settings.has(name)]:
        raise FormatError(f"{path} lacks {', '.join(missing)}")
    entries = {key: settings.take(name) for name, key in _KEY_OF.items()}
    entries |= {key: _range(entries[key]) for key in ("oop", "ip")}
    entries["conventions"] = WrittenValue("piosolver", path)
    _check_payoffs(settings)
    for command, given in settings.repeats:
        _check_repeat(command, given, entries)
    if settings.lines:  # They are the tree, whatever settings made them.
        with located(f"{entries['stack'].place}: stack"):
            stack = read_chips(entries["stack"].text, may_be_zero=True)
        lines = lines_text(_labels(line, stack) for line in settings.lines)
        return entries | {"lines": WrittenValue(lines, path)}
    if (threshold := settings.take("AllinThreshold")).text not in _OFF:
        entries["allin_threshold"] = threshold._replace(text=f"{threshold.text.rstrip('%')}%")
    if (least := settings.take("MinimumBetsize")).text not in _OFF:
        entries["blind"] = least
    entries |= _sizes(settings)
    settings.refuse_the_rest()
    return entries


class _Settings:
    """Each setting is taken once, so that what is left over can be refused."""

    def __init__(self, text: str, path: str) -> None:
        self._path = path
        self._given: dict[str, tuple[str, WrittenValue]] = {}
        self.lines: list[WrittenValue] = []  # those of `add_line`
        self.repeats: list[tuple[str, WrittenValue]] = []
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            place, (command, _, rest) = f"{path}, line {number}", line.partition(" ")
            if setting := re.fullmatch(r"#([\w.]+)#(.*)", line):
                if (name := setting[1]).lower() in self._given:
                    raise FormatError(f"{place}: {name} is given twice")
                self._given[name.lower()] = (name, WrittenValue(setting[2].strip(), place))
            elif command == "add_line":
                self.lines.append(WrittenValue(rest, place))
            elif command in _REPEATS:
                self.repeats.append((command, WrittenValue(rest.strip(), place)))
            elif line and not line.startswith("#") and command not in _COMMANDS:
                raise FormatError(
                    f"{place}: {quoted(command)} is no #Key#Value, nor a command that nashcheck "
                    "can reproduce"
                )

    def has(self, name: str) -> bool:
        return name.lower() in self._given

    def take(self, name: str) -> WrittenValue:
        return self._given.pop(name.lower(), (name, WrittenValue("", self._path)))[1]

    def is_on(self, name: str) -> bool:
        text, place = self.take(name)
        if text.lower() not in ("", "true", "false"):
            raise FormatError(f"{place}: {name} is True or False, not {quoted(text)}")
        return text.lower() == "true"

    def refuse_the_rest(self) -> None:
        for key, (name, (text, place)) in self._given.items():
            if text.lower() not in _OFF and not _SWITCHED.fullmatch(key):
                raise FormatError(
                    f"{place}: nashcheck cannot reproduce the setting {name}; turn it off, or "
                    "save the tree with its add_line commands"
                )


def _check_repeat(command: str, given: WrittenValue, entries: Entries) -> None:
    """PioSOLVER obeys the command, and a script is often edited there alone."""
    key, text = _REPEATS[command], given.text
    if key == "range":
        player, _, text = text.partition(" ")
        if (key := player.lower()) not in PLAYERS:
            raise FormatError(f"{given.place}: set_range is for OOP or IP, not {quoted(player)}")
        text = _range(given._replace(text=text.strip())).text
    with located(f"{entries[key].place}: {key}"):
        setting = _figures(key, entries[key].text)
    with located(f"{given.place}: {command}"):
        repeated = _figures(key, text)
        tolerance = _SAME_WEIGHT if key in PLAYERS else 0
        names = setting.keys() | repeated.keys()
        if key in PLAYERS:
            with located(entries["board"].place):
                names = set(off_the_board(names, read_board(entries["board"].text)))
        if any(abs(setting.get(name, 0) - repeated.get(name, 0)) > tolerance for name in names):
            raise FormatError(
                f"it differs from the setting at {entries[key].place}; make the two alike, or "
                "delete this line"
            )


def _figures(key: str, text: str) -> Mapping[str, Any]:
    """A range's weights, a board's cards, or an amount. `set_pot` has each player's part too."""
    if key in PLAYERS:
        return read_range(text)
    if key == "board":
        return dict.fromkeys(read_board(text), 1)
    return {key: sum(read_chips(word, may_be_zero=True) for word in text.split())}


def _check_payoffs(settings: _Settings) -> None:
    if (kind := settings.take("Type")).text.lower() not in ("", "nolimit"):
        raise FormatError(f"{kind.place}: Type is {quoted(kind.text)}, and must be NoLimit")
    fraction, _ = settings.take("Rake.Fraction"), settings.take("Rake.Cap")
    is_raked = not settings.has("Rake.Enabled") or settings.is_on("Rake.Enabled")
    if is_raked and fraction.text.strip("0."):
        raise FormatError(f"{fraction.place}: Rake.Fraction: {RAKE_REFUSAL}")
    if (icm := settings.take("ICM.Enabled")).text.lower() not in _OFF:
        raise FormatError(f"{icm.place}: ICM.Enabled: prizes have no constant sum; turn it off")


def _sizes(settings: _Settings) -> Entries:
    limit = settings.take("AddAllinOnlyIfLessThanThisTimesThePot").text
    allin = "allin" if limit in _OFF else f"allin<={limit}%"
    configs = {
        (player, street): f"{street.title()}Config{'IP' if player else ''}"
        for player in (0, 1)
        for street in STREETS
    }
    adds_allin = {where: settings.is_on(f"{config}.AddAllin") for where, config in configs.items()}
    entries, bets = {}, {}
    for player, street, kind in SIZE_CASES:
        config, key = configs[player, street], size_keys(player, street, kind)[0]
        if kind in _FIELD_OF:
            given = settings.take(f"{config}.{_FIELD_OF[kind]}")
            # A comma is never a decimal one here. An all-in joins other sizes, and is never alone.
            sizes = bets[key] = re.findall(r"[^\s,;]+", given.text)
            more = [allin] if sizes and adds_allin[player, street] else []
            entries[key] = given._replace(text="; ".join(sizes + more) or "none")
        elif player and settings.is_on(f"{config}.Dont3bet"):
            entries[key] = WrittenValue("none", entries["oop_flop_bets"].place)
    donks = settings.take("FlopConfig.DonkBetSize")
    if re.findall(r"[^\s,;]+", donks.text) not in ([], bets["oop_flop_bets"]):
        raise FormatError(
            f"{donks.place}: FlopConfig.DonkBetSize differs from FlopConfig.BetSize, and the "
            "file does not say who raised before the flop; keep only BetSize"
        )
    return entries


def _range(given: WrittenValue) -> WrittenValue:
    """Hands with their weights, or a weight for each combo."""
    weights = given.text.split()
    if not (weights and re.fullmatch(r"[01](\.\d*)?(e-\d+)?", weights[0], re.I)):
        return given  # It starts with a hand.
    with located(given.place):
        if len(weights) != len(COMBOS):
            raise FormatError(f"the range has {len(weights):,} weights, not {len(COMBOS):,}")
        listed = [f"{c}:{plain_share(w, w)}" for c, w in zip(_COMBOS, weights, strict=True)]
    return given._replace(text=", ".join(listed))


def _labels(line: WrittenValue, stack: Chips) -> Iterator[str]:
    """Each number of an `add_line` is what the mover has put in since the spot began."""
    paid = facing = Fraction(0)
    moves_on_street = 0
    for word in line.text.split():
        with located(line.place):
            total = read_chips(word, may_be_zero=True) - paid
            if paid + total > stack:
                raise FormatError(f"add_line: {word} is more than the stack")
        moves_on_street += 1
        if total != facing:
            sized = f"{'raise' if facing else 'bet'}{chips_text(total)}"
            yield "allin" if paid + total == stack else sized
            facing = total
        else:
            yield "call" if facing else "check"
            if moves_on_street > 1:
                paid, facing, moves_on_street = paid + facing, Fraction(0), 0
