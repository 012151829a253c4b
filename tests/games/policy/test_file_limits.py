"""A policy's file is written only if it can be read again."""

import pytest

from nashcheck.games import Decision, Terminal, TooLargeError, load_game
from nashcheck.games.forms import form_of
from nashcheck.games.policy import WRITERS, load_policy
from nashcheck.games.policy.files import limits


class Pennies:
    start = ()

    def __init__(self, label):
        self.labels = (f"heads{label}", f"tails{label}")

    def node(self, state):
        if len(state) == 2:
            return Terminal(int(state[0] == state[1]))
        return Decision(len(state), "coin", {label: (*state, label) for label in self.labels})


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("name", ["", "long" * 100, "," * 9])
def test_under_any_limit_what_is_written_is_read(tmp_path, monkeypatch, suffix, name):
    game = load_game(Pennies(name))
    profile = [form_of(game).strategy_from_mixes(player, {}) for player in (0, 1)]
    monkeypatch.setattr(limits, "MAX_NODES", 0)
    path, limit = tmp_path / f"policy{suffix}", 1
    while not path.exists():
        try:
            WRITERS[suffix](path, profile, limit := limit + 1)
        except TooLargeError as error:
            assert "saved solution" in str(error)  # noqa: PT017
            assert list(tmp_path.iterdir()) == []
    read = load_policy(game, path, limit).strategies
    assert [dict(each.mixes()) for each in read] == [dict(each.mixes()) for each in profile]
    with pytest.raises(TooLargeError, match="saved solution"):
        load_policy(game, path, 1)
