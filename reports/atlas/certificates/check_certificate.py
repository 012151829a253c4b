"""Checks a nashcheck certificate: `python3 check_certificate.py NAME.certificate`.

A certificate states a game, a strategy for each player, and two bounds on the game's value.
What a strategy gets against a best response is such a bound, so this computes both, in fractions.
It exits with 0 if they are the stated ones, and with 1 if not. Payoffs are the first player's.
"""

import hashlib
import json
import sys
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

Mixes = dict[str, dict[str, str]]  # a strategy: infoset, move, probability
Row = dict[int, Any]  # a fraction for each of some hands, by position


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def distribution(texts: Any, place: str) -> list[Fraction]:
    chances = [Fraction(text) for text in texts]
    require(sum(chances) == 1 and min(chances) >= 0, f"the chances at {place} are no distribution")
    return chances


def mix_at(mixes: Mixes, infoset: str, node: dict) -> dict[str, Fraction]:
    """Where a strategy says nothing, it makes the default move."""
    mix = mixes.get(infoset, {node["default"]: "1"})
    require(mix.keys() <= dict(node["moves"]).keys(), f"an illegal move is made at {infoset!r}")
    return {move: Fraction(text) for move, text in mix.items()}


def successors(nodes: list[dict], number: int) -> list[int]:
    node = nodes[number]
    kinds = node.keys() & {"moves", "outcomes", "payoff", "payoffs", "strengths", "fold"}
    after = [*dict(node.get("moves", ())).values(), *(each[2] for each in node.get("outcomes", ()))]
    require(len(kinds) == 1, f"node {number} is not of one kind")
    require(all(number < each < len(nodes) for each in after), f"node {number} leads astray")
    require("moves" not in node or node["player"] in (0, 1), f"nobody moves at node {number}")
    return after


def tree_bound(nodes: list[dict], player: int, mixes: Mixes) -> Fraction:
    """What the player's strategy gets in a game tree against a best response."""
    gains = defaultdict[Any, Fraction](Fraction)  # by the responder's last move
    infosets: dict[tuple, tuple] = {}  # the mover's last move before each infoset, and its moves
    # For each node: the chance that all but the responder play to it, and each player's last move.
    arrivals: dict[int, tuple[Fraction, dict]] = {0: (Fraction(1), {0: None, 1: None})}
    for number, node in enumerate(nodes):
        after, (reach, last) = successors(nodes, number), arrivals.pop(number)
        require(len({*after} - arrivals.keys()) == len(after), f"node {number} shares a child")
        if "moves" in node:
            mover, moves = node["player"], dict(node["moves"])
            infoset, seen = (mover, node["infoset"]), (last[mover], [*moves], node["default"])
            require(infosets.setdefault(infoset, seen) == seen, f"node {number} breaks recall")
            mix = mix_at(mixes, infoset[1], node) if mover == player else dict.fromkeys(moves, 1)
            for move, child in moves.items():
                arrivals[child] = (reach * mix.get(move, 0), {**last, mover: (infoset, move)})
        elif "outcomes" in node:
            chances = distribution([each[1] for each in node["outcomes"]], f"node {number}")
            arrivals |= {child: (reach * p, last) for p, child in zip(chances, after, strict=True)}
        else:
            gains[last[1 - player]] += reach * Fraction(node["payoff"])
    for infoset, (before, labels, _) in reversed(infosets.items()):
        if infoset[0] != player:
            gains[before] += (min, max)[player](gains[infoset, move] for move in labels)
    return gains[None]


class PublicGame:
    """Each player is dealt a hand in secret. Both see every move, and every outcome of chance."""

    def __init__(self, rules: dict) -> None:
        self.nodes, self.hands, self.rules = rules["states"], rules["hands"], rules
        self.weights = [dict(enumerate(map(Fraction, each["weights"]))) for each in self.hands]
        require(min(min(row.values()) for row in self.weights) >= 0, "a weight is negative")
        self.cards = [defaultdict(set, enumerate(map(set, h.get("cards", ())))) for h in self.hands]
        self.blocked: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
        clashes, self.deals = {tuple(pair) for pair in rules["clashes"]}, {}
        for g, h in product(*self.weights):
            if (g, h) in clashes or self.cards[0][g] & self.cards[1][h]:
                self.blocked[0][g].append(h)
                self.blocked[1][h].append(g)
            elif weight := self.weights[0][g] * self.weights[1][h]:
                self.deals[g, h] = weight
        self.check_states()

    def check_states(self) -> None:
        """Wherever chance moves, the outcomes that a deal allows must be a distribution."""
        arriving = defaultdict(set, {0: {frozenset(self.deals)}})
        for number, node in enumerate(self.nodes):
            after, outcomes = successors(self.nodes, number), node.get("outcomes")
            for deals in arriving.pop(number, ()):
                allowed = [deals] * len(after)
                if outcomes is not None:
                    allowed = [deals & {*product(*self.allowing(each))} for each in outcomes]
                    chances = [*zip((each[1] for each in outcomes), allowed, strict=True)]
                    for texts in {tuple(p for p, fit in chances if deal in fit) for deal in deals}:
                        distribution(texts, f"node {number}")
                for state, going_on in zip(after, allowed, strict=True):
                    arriving[state].add(going_on)

    def allowing(self, outcome: list) -> list[set[int]]:
        """Each player's hands with which an outcome of chance is possible."""
        shown = set().union(*outcome[5:])
        hands = [self.weights[p].keys() - outcome[3 + p] for p in (0, 1)]
        return [{hand for hand in hands[p] if not self.cards[p][hand] & shown} for p in (0, 1)]

    def ending_values(self, node: dict, player: int, reach: Row) -> Row:
        """Each of the responder's hands against the player's reach. Like hands share a class."""
        classes = node.get("classes", [dict.fromkeys(row, 0) for row in self.weights])
        if "strengths" in node:
            classes = self.rules["strengths"][node["strengths"]]
        own, other = classes[player], classes[1 - player]
        pay = cache(lambda a, b: payoff(node, b, a) if player else payoff(node, a, b))
        masses = defaultdict[int, Fraction](Fraction)
        for g, chance in reach.items():
            masses[own[g]] += chance
        against = cache(lambda b: sum(mass * pay(a, b) for a, mass in masses.items()))
        values = {h: against(other[h]) for h in self.weights[1 - player]}
        for g, chance in reach.items():
            for h in self.blocked[player][g]:
                values[h] -= chance * pay(own[g], other[h])
        return values

    def bound(self, player: int, mixes: Mixes) -> Any:
        """What the player's strategy gets against a best response."""
        names, responding = self.hands[player]["names"], self.weights[1 - player]
        histories = {tuple(infoset.partition("|")[2].split()) for infoset in mixes}
        listed = {history[:end] for history in histories for end in range(len(history) + 1)}

        def values(number: int, history: tuple, reach: Row, known: dict) -> Row:
            # Beyond the listed histories the player makes default moves, so all those are alike.
            node, history = self.nodes[number], history if history in listed else ("|",)
            if (number, history) in known:  # `known` holds the values found for this same reach
                return known[number, history]
            rows, moves = list[Row](), dict(node.get("moves", ()))
            if moves and node["player"] == player:
                mix = {g: mix_at(mixes, f"{names[g]}|{' '.join(history)}", node) for g in reach}
                for move in set().union(*mix.values()):
                    moved = {g: reach[g] * mix[g][move] for g in reach if mix[g].get(move)}
                    same = known if moved == reach else {}
                    rows.append(values(moves[move], (*history, move), moved, same))
            elif moves:
                rows = [values(moves[move], (*history, move), reach, known) for move in moves]
            for outcome in node.get("outcomes", ()):
                allowed, chance = self.allowing(outcome), Fraction(outcome[1])
                moved = {g: reach[g] * chance for g in reach if g in allowed[player]}
                row = values(outcome[2], (*history, outcome[0]), moved, {})
                rows.append({h: row[h] * (h in allowed[1 - player]) for h in responding})
            if not moves and "outcomes" not in node:
                rows.append(self.ending_values(node, player, reach))
            combine: Any = (min, max)[player] if moves and node["player"] != player else sum
            known[number, history] = {h: combine(row[h] for row in rows) for h in responding}
            return known[number, history]

        root = values(0, (), self.weights[player], {})
        return sum(root[h] * responding[h] for h in responding) / sum(self.deals.values())


def payoff(node: dict, first: int, second: int) -> Fraction:
    """What an ending pays for hands of these two classes, or strengths."""
    if "strengths" in node:
        win, lose, tie = node["pays"]
        return Fraction(win if first > second else lose if first < second else tie)
    return Fraction(node["fold"] if "fold" in node else node["payoffs"][first][second])


def check(stated: dict) -> None:
    stamp, rules = (stated["format"], stated["version"]), stated.get("rules", {})
    require(stamp == ("nashcheck-certificate", 1), f"unknown format {stamp}; this reads version 1")
    digest = hashlib.sha256(json.dumps(rules, sort_keys=True).encode()).hexdigest()
    require(digest == stated["rules_sha256"], f"the rules have changed: their hash is {digest}")
    game = PublicGame(rules) if "hands" in rules else None
    for player, side in enumerate(("lower", "upper")):
        mixes = stated["strategies"][player]
        for infoset, mix in mixes.items():
            distribution(mix.values(), f"player {player + 1}'s infoset {infoset!r}")
        found = game.bound(player, mixes) if game else tree_bound(rules["nodes"], player, mixes)
        print(side, found)
        require(found == Fraction(stated[side]), f"the stated {side} bound is {stated[side]}")
    print("confirmed: the game's value lies between these bounds")


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    try:
        require(len(sys.argv) == 2, "give the name of one certificate")
        with open(sys.argv[1], encoding="utf-8-sig") as file:
            certificate = json.load(file, parse_float=Fraction)
        sys.setrecursionlimit(1_000_000)  # only now, or deep JSON would crash the parser
        check(certificate)
    except Exception as fault:
        sys.exit(f"rejected: {fault if isinstance(fault, OSError | ValueError) else repr(fault)}")
