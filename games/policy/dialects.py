"""Other people's ways to name infosets and actions, respelt as the game has them."""

import re
from contextlib import suppress
from typing import Any

from nashcheck.support.errors import PolicyError
from nashcheck.support.text import quoted

from ..formats.openspiel import native_game
from ..game import Game
from .listing import ListedMix, Listing
from .openspiel import infoset_states

# A card, then p for a pass and b for a bet. Some write c for a check, and r for each card dealt.
KUHN_INFOSET = re.compile(r"[\s'(]*([0-3JQK])[\s',:r]*(?:\|(?=\w))?([pc]?b?)[\s')]*", re.I)
_KUHN_HISTORIES = {"": "", "p": "check", "b": "bet", "pb": "check bet"}
_PASSES = ("0", "p", "pass", "check", "f", "fold", "pass/fold", "check/fold")
_BETS = ("1", "b", "bet", "call", "bet/call")


def respell(game: Game, listing: Listing) -> None:
    native = native_game(game)
    if native is not None:
        _name_rows(game, native, listing)
    if is_kuhn(game):
        _from_tutorial(listing, ours=native is None)
    if native is not None:
        _from_action_ids(game, native, listing)


def is_kuhn(game: Game) -> bool:
    native = native_game(game)
    if native is None:
        return (game.unlocked or game).name == "kuhn"
    return str(native) == "kuhn_poker()"


def _name_rows(game: Game, native: Any, listing: Listing) -> None:
    """Rows that are only numbered are those of a `TabularPolicy`'s array."""
    rows = [entry.infoset for entry in listing.entries]
    if rows != [str(row) for row in range(len(rows))] or len(rows) != sum(game.size.infosets):
        return
    if set(rows) != {name for own in infoset_states(game) for name in own}:
        from open_spiel.python.policy import TabularPolicy

        table = TabularPolicy(native).states
        listing.entries = [
            entry._replace(player=state.current_player(), infoset=state.information_state_string())
            for entry, state in zip(listing.entries, table, strict=False)
        ]
        listing.notes.append(f"{listing.name}: its rows are taken in TabularPolicy's order.")


def _from_tutorial(listing: Listing, ours: bool) -> None:
    """Kuhn poker as Neller and Lanctot's introduction to CFR (2013) and its followers name it."""
    names = [KUHN_INFOSET.fullmatch(entry.infoset or entry.carried) for entry in listing.entries]
    used = {name[1].upper() for name in names if name}
    decks = [deck for deck in ("012", "123", "JQK") if used <= set(deck)]
    if not (used and decks) or 2 * names.count(None) >= len(names):
        return
    if None in names:
        odd = listing.entries[names.index(None)]
        raise PolicyError(f"{odd.place}: {quoted(odd.infoset)} is no card and history, such as 2pb")
    if ours and len(decks) > 1:
        raise PolicyError(
            f"{listing.name} names only the cards {' and '.join(sorted(used))}, which may be of "
            "0 to 2 or of 1 to 3. Write J, Q and K"
        )

    # The tutorials that write a check as C put the bet first.
    if any("C" in entry.infoset and entry.labels is None for entry in listing.entries):
        raise PolicyError(
            f"{listing.name} does not say whether the pass or the bet comes first. Name the "
            "actions, or add a first line such as: infoset bet pass"
        )
    spelt = {label.lower() for entry in listing.entries for label in entry.labels or ()}

    def respelt(entry: ListedMix, name: Any) -> ListedMix:
        card, history = decks[0].index(name[1].upper()), name[2].lower().replace("c", "p")
        actions = ("fold", "call") if "b" in history else ("check", "bet")
        passing, betting = actions if ours else ("Pass", "Bet")
        words = dict.fromkeys(_PASSES, passing) | dict.fromkeys(_BETS, betting)
        words["c"] = betting if "b" in history and spelt != {"b", "c"} else passing
        infoset = f"{'JQK'[card]}|{_KUHN_HISTORIES[history]}" if ours else f"{card}{history}"
        labels = entry.labels and [words.get(label.lower(), label) for label in entry.labels]
        return entry._replace(infoset=infoset, labels=labels)

    listing.entries = [*map(respelt, listing.entries, names)]
    if ours or decks[0] != "012":
        cards = ", ".join(decks[0])
        listing.notes.append(f"{listing.name}: read with the cards {cards}, and pass before bet.")


def _from_action_ids(game: Game, native: Any, listing: Listing) -> None:
    """Numbers are ids, unless every one of them is also the label of an action where it stands."""
    finders, states = (
        [game.notation.infoset_finder(player) for player in (0, 1)],
        infoset_states(game),
    )
    width = native.num_distinct_actions()

    def menu(entry: ListedMix) -> dict[str, str]:
        """Each legal id with its label; nothing where the infoset is unknown."""
        text = entry.infoset or entry.carried
        players = [0, 1] if entry.player is None else [entry.player]
        for player in sorted(players, key=lambda player: text not in states[player]):
            with suppress(PolicyError):
                name, labels = finders[player](text)
                ids = map(str, states[player][name].legal_actions())
                return dict(zip(ids, labels, strict=True))
        return {}

    def is_numbered(entry: ListedMix) -> bool:
        if entry.labels is None:
            return len(entry.probabilities) == width
        return all(map(str.isdigit, entry.labels))

    numbered = {place: menu(e) for place, e in enumerate(listing.entries) if is_numbered(e)}
    are_ids = listing.by_id or any(
        not set(listing.entries[place].labels or ()) <= set(labels.values())
        for place, labels in numbered.items()
    )
    for place, labels in numbered.items():
        entry = listing.entries[place]
        if labels and (are_ids or entry.labels is None):
            pairs = zip(entry.labels or map(str, range(width)), entry.probabilities, strict=False)
            played = [(action, p) for action, p in pairs if p or action in labels]
            if illegal := [action for action, _ in played if action not in labels]:
                raise PolicyError(
                    f"{entry.place}: the action {illegal[0]} is illegal at infoset "
                    f"{entry.infoset or entry.carried!r}, which has {', '.join(labels)}"
                )
            listing.entries[place] = entry._replace(
                labels=[labels[action] for action, _ in played],
                probabilities=[p for _, p in played],
            )
