"""A bot is judged as it was meant: by its labels, in its own types, and never by one draw."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bots import random_bot, random_mixes, uniform
from card_games import RandomCards

from nashcheck.compare import cross_play, evaluate, verify
from nashcheck.games import InputError, PolicyError, load_game

THREE = [[0, 2, -1], [-1, 0, 3], [1, -1, 0]]
OPTIMAL = ({"3": 9 / 20, "2": 1 / 5, "1": 7 / 20}, {"3": 1 / 4, "2": 1 / 4, "1": 1 / 2})
LISTED_AND_SEARCHED = pytest.mark.parametrize("limits", [{}, {"max_nodes": 1}])


def near(number, within=1e-10):
    return pytest.approx(number, abs=within)


def framed(batch):
    table = random_bot(1)(batch)
    return pd.DataFrame(table, index=list(batch.infosets), columns=list(batch.actions))


LABELLED = {
    "columns turned": lambda frame: frame.iloc[:, ::-1].reset_index(drop=True),
    "rows turned": lambda frame: frame.iloc[::-1],
    "no labels": lambda frame: pd.DataFrame(frame.to_numpy()),
    "rows of a larger table": lambda frame: frame.set_axis(np.arange(len(frame))[::-1] + 7),
    "only what is played": lambda frame: frame.where(frame > 0).dropna(axis=1, how="all"),
    "nullable": lambda frame: frame.where(frame > 0).astype("Float64"),
    "a Series a row": lambda frame: [row[::-1] for _, row in frame.iloc[::-1].iterrows()],
    "a dictionary a row": lambda frame: [dict(row[row > 0]) for _, row in frame.iterrows()],
}


@pytest.mark.parametrize("form", LABELLED)
@pytest.mark.parametrize("name", ["kuhn", "openspiel:kuhn_poker"])
def test_an_answer_is_read_by_its_labels(name, form, monkeypatch):
    monkeypatch.setattr("nashcheck.games.policy.batches.steadiness._MOST_REPEATS", 1)
    found = evaluate(name, lambda batch: LABELLED[form](framed(batch)))
    assert found.gap == near(evaluate(name, random_bot(1)).gap)


def test_labels_that_are_numbers():
    def by_id(batch):
        return pd.DataFrame(random_bot(1)(batch)).iloc[:, ::-1]

    name = "openspiel:kuhn_poker"
    assert evaluate(name, by_id).gap == near(evaluate(name, random_bot(1)).gap)
    for kind in (str, int):
        mixes = [pd.Series(mix).rename(kind) for mix in OPTIMAL]
        for policy in (
            lambda batch, mixes=mixes: pd.DataFrame([mixes[batch.player].to_dict()]),
            lambda batch, mixes=mixes: mixes[batch.player],
            mixes,
            [(1, mixes), (2, mixes)],
            [{"": mix} for mix in mixes],
        ):
            assert evaluate(THREE, policy).gap == near(0)


def test_a_series_is_a_mix_for_both_seats():
    mix = pd.Series({"scissors": 0.5, "rock": 0.2, "paper": 0.3})
    table = cross_play("rps", [mix, pd.Series([1.0, 0, 0])])
    assert table.values[0][1] == near(0.3 - 0.5)
    with pytest.raises(InputError, match="'rock' twice"):
        evaluate("rps", pd.Series([0.5, 0.5], index=["rock", "rock"]))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame.rename(columns={"bet": "raise"}), "unknown action 'raise'"),
        (lambda frame: frame.rename(columns={"bet": "call"}), "'call' twice"),
        (lambda frame: frame.rename(index=str.lower), r"infoset 'J\|' once"),
        (lambda frame: frame.reset_index(drop=True).iloc[::-1], "reset_index"),
        (lambda frame: frame * np.nan, "add to 0"),
    ],
)
def test_labels_that_do_not_fit_are_refused(spoil, message):
    with pytest.raises(PolicyError, match=message):
        evaluate("kuhn", lambda batch: spoil(framed(batch)))


def test_numbers_that_may_be_actions_or_positions_are_refused():
    game = pd.DataFrame([[3, -1], [-2, 1]], index=[1, 0], columns=[1, 0])
    with pytest.raises(PolicyError, match="actions or positions"):
        evaluate(game, lambda batch: pd.DataFrame([{0: 0.25, 1: 0.75}]))


def test_hands_are_weighted_by_their_labels():
    def weighted(convert):
        game = RandomCards(1, deck=5)
        game.hands = [replace(each, weights=convert(each)) for each in game.hands]
        return load_game(game).fingerprint

    def series(hands):
        return pd.Series(hands.weights, index=hands.names, dtype=object)

    plain = weighted(lambda hands: hands.weights)
    assert weighted(lambda hands: series(hands)[::-1]) == plain
    assert weighted(lambda hands: series(hands)[::-1].to_dict()) == plain
    with pytest.raises(InputError, match="name of one hand"):
        weighted(lambda hands: series(hands)[1:])


def drawing(bot, seed):
    chance = np.random.default_rng(seed)
    return lambda batch: chance.multinomial(1, bot(batch))


@pytest.mark.parametrize("seed", range(10))
def test_a_drawn_move_is_refused_even_where_there_is_one_infoset(seed):
    mostly_rock = drawing(lambda batch: [[0.8, 0.1, 0.1]], seed)
    with pytest.raises(PolicyError, match="is random"):
        verify("rps", policy=mostly_rock)


@LISTED_AND_SEARCHED
def test_noise_is_refused_even_at_one_infoset(limits):
    chance = np.random.default_rng(0)

    def noisy(batch):
        here = np.array(batch.infosets)[:, None] == "Q|check bet"
        scores = batch.legal * (1 + here * chance.random(batch.legal.shape))
        return scores / scores.sum(axis=1, keepdims=True)

    for judge, policy in ((evaluate, noisy), (cross_play, [uniform, [(1, noisy), (1, uniform)]])):
        with pytest.raises(PolicyError, match=r"is random.*'Q\|check bet'"):
            judge("kuhn", policy, **limits)


def test_an_answer_that_depends_on_its_batch_is_refused():
    weights = np.random.default_rng(0).normal(size=(30, 3))

    def normalised_over_the_batch(batch):
        scores = np.exp((batch.tensors - batch.tensors.mean(axis=0)) @ weights) * batch.legal
        return scores / scores.sum(axis=1, keepdims=True)

    for bot in (normalised_over_the_batch, lambda batch: drawing(uniform, seed=0)(batch)):
        with pytest.raises(PolicyError, match="depends on the batch"):
            evaluate("openspiel:leduc_poker", bot)


def test_rounding_and_whole_tables_are_not_taken_for_chance():
    chance = np.random.default_rng(0)

    def jittery(batch):
        return uniform(batch) * (1 + 1e-7 * chance.random(batch.legal.shape))

    assert evaluate("kuhn", jittery).gap == near(11 / 12, 1e-5)
    whole = np.full((6, 2), 0.5)
    assert evaluate("openspiel:kuhn_poker", lambda batch: whole).gap == near(11 / 12)


class Tensor:
    """Like PyTorch's, it converts only once it is detached, and never from bfloat16."""

    def __init__(self, numbers, dtype="torch.float32", attached=True):
        self.array, self.dtype, self.attached = np.asarray(numbers, np.float32), dtype, attached

    def detach(self):
        return Tensor(self.array, self.dtype, attached=False)

    def cpu(self):
        return self

    def float(self):
        return Tensor(self.array, attached=self.attached)

    def __array__(self, dtype=None, copy=None):
        if self.attached:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad")
        if self.dtype == "torch.bfloat16":
            raise TypeError("Got unsupported ScalarType BFloat16")
        return self.array


def bfloat16(numbers):
    bits = np.asarray(numbers, np.float32).view(np.uint32)
    return ((bits + 0x8000) & 0xFFFF0000).view(np.float32)


@pytest.mark.parametrize(
    "convert",
    [
        Tensor,
        lambda table: [*map(Tensor, table)],
        lambda table: Tensor(bfloat16(table), "torch.bfloat16"),
        lambda table: Tensor(bfloat16(table)),
        lambda table: bfloat16(table).tolist(),
        lambda table: table.astype(np.float16).astype(np.float32),
    ],
)
def test_a_network_answers_in_its_own_types(convert):
    game = load_game("kuhn")
    truth = evaluate(game, random_bot(1)).gap
    assert evaluate(game, lambda batch: convert(random_bot(1)(batch))).gap == near(truth, 0.01)
    mixes = [
        {infoset: convert(np.array([*mix.values()])) for infoset, mix in own.items()}
        for own in random_mixes(game, 1)
    ]
    assert evaluate(game, mixes).gap == near(truth, 0.01)


def test_tensors_as_weights_mixes_and_payoffs():
    matrix, top, bottom = Tensor([[1, -1], [-2, 3]]), Tensor([1, 0]), Tensor([0, 1])
    population = [(Tensor(3), top), (Tensor(1), bottom)]
    assert evaluate(matrix, (population, top)).value == near(0.25)
    assert evaluate([[Tensor(1), -1], Tensor([-2, 3])], bottom).value == near(3)
