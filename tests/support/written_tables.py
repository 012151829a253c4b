"""Known tables, written out in every supported layout, with titles, legends and odd labels.

Each `random_*` takes a `random.Random`, and gives the file's text and what it holds.
"""

import csv
import io
import json
from fractions import Fraction
from itertools import combinations, permutations

NAMES = (
    ["Ash", "Birch", "Cedar", "Damson", "Elm"],
    ["bot 1", "bot 2", "bot 3", "bot 4", "bot 5"],
    ["v1.2", "v2.0", "3rd try", "x64", "R2-D2"],
    ["Zoë", "Lee, Ann", "São Tomé", "O'Neil", "石"],
)
NUMBERS = (["1", "2", "3", "4", "5"], ["0", "1", "2", "3", "4"], ["10", "20", "50", "75", "200"])
ABOVE = (
    [["My table"]],
    [["Results, second try"], []],
    [["Season 2024"], []],
    [["Exported", "2024"], []],
    [["# seed 3"]],
    [["Key"], ["Green: rate >= .6"], ["Red: rate <= .4"], []],
    [["good", "1"], ["bad", "-1"], []],
)
BELOW = (
    [[], ["Source: our club, 2024"]],
    [["All figures are from May"]],
    [[], ["Key"], ["good", "1"], ["bad", "-1"]],
    [[], ["Games", "100"]],
)


def dressed(rng, rows):
    """Rows of text as a file: delimited or Markdown, perhaps between a title and a legend."""
    # Beside a table of two columns, a legend of two cannot be told from its rows.
    fits = lambda block: max(map(len, block)) < min(map(len, rows))  # noqa: E731
    above, below = (rng.choice([[], [], *filter(fits, blocks)]) for blocks in (ABOVE, BELOW))
    if (mark := rng.choice(",,;\t|")) == "|":
        lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
        lines.insert(1, "|" + rng.choice(["---|", ":-:|", " --: |"]) * len(rows[0]))
        return "\n".join([*map(" ".join, above), "", *lines, "", *map(" ".join, below)])
    indent, text = [""] * rng.choice([0, 0, 1]), io.StringIO()
    lines = [*above, *(indent + row for row in rows), *below]
    csv.writer(text, delimiter=mark, lineterminator=rng.choice(["\n", "\r\n"])).writerows(lines)
    return text.getvalue()


def pasted(rng, rows):
    inner = [", ".join(row) for row in rows]
    return rng.choice(
        [
            "[" + ",\n ".join(f"[{row}]" for row in inner) + "]",
            "A = np.array([" + ", ".join(f"[{row}]" for row in inner) + "])\n",
            "[" + "\n ".join(f"[{' '.join(row)}]" for row in rows) + "]",
            "A = [" + "; ".join(map(" ".join, rows)) + "];",
            "\n".join(f"({row})," for row in inner),
        ]
    )


def _texts(rows):
    return [[f"{float(number):g}" for number in row] for row in rows]


def random_matrix(rng):
    height, width = rng.randint(2, 5), rng.randint(2, 5)
    matrix = [[Fraction(rng.randint(-20, 20), 4) for _ in range(width)] for _ in range(height)]
    rows, form = _texts(matrix), rng.choice(["grid"] * 4 + ["list", "literal"])
    side, top = rng.choice(NAMES + NUMBERS)[:height], rng.choice(NAMES + NUMBERS)[:width]
    if form == "literal":
        return pasted(rng, rows), matrix
    if form == "list":
        titles = rng.choice([["row", "col", "payoff"], ["Var1", "Var2", "value"], ["x", "y", "z"]])
        cells = [[a, b, rows[i][j]] for i, a in enumerate(side) for j, b in enumerate(top)]
        return dressed(rng, [titles, *cells]), matrix
    # A line of numbers with nothing to mark it as labels is payoffs to anybody.
    has_side, has_top = rng.random() < 0.7, rng.random() < 0.7
    if not (has_side and has_top):
        side, top = rng.choice(NAMES)[:height], rng.choice(NAMES)[:width]
    rows = [[label] * has_side + row for label, row in zip(side, rows, strict=True)]
    corner = rng.choice(["", "", "P1 \\ P2", "Strategy", "bet"])
    return dressed(rng, [[corner] * has_side + top] * has_top + rows), matrix


def random_dice(rng):
    count, sides = rng.randint(2, 4), rng.randint(3, 6)
    names = rng.choice(NAMES)[:count]
    dice = {name: tuple(sorted(rng.choices(range(12), k=sides))) for name in names}
    rows = [[name, *map(str, faces)] for name, faces in dice.items()]
    titles = rng.choice(["face {}", "{}", "s{}", "side_{}"])
    faces = [titles.format(n + 1) for n in range(sides)]
    faces = rng.choice([faces, faces, ["i", "ii", "iii", "iv", "v", "vi"][:sides]])
    layouts = [
        rows,
        [["die", *faces], *rows],
        [["", *faces], *rows],
        [*map(list, zip(*rows, strict=True))],
        [*map(list, zip(["face", *faces], *rows, strict=True))],
        [["die", "face"], *([row[0], face] for row in rows for face in row[1:])],
        [["name", "faces"], *([row[0], " ".join(row[1:])] for row in rows)],
    ]
    return json.dumps(dice) if rng.random() < 0.1 else dressed(rng, rng.choice(layouts)), dice


def random_results(rng):
    """Each pair plays ten games. The margins are by pairs of names."""
    names = rng.choice(NAMES + NUMBERS)[: rng.randint(3, 5)]
    won = {pair: rng.randint(0, 10) for pair in combinations(names, 2)}
    won[names[0], names[1]] = 7
    won |= {(b, a): 10 - wins for (a, b), wins in won.items()}
    margins = {pair: Fraction(wins - 5, 5) for pair, wins in won.items()}
    cell, even = rng.choice(
        [
            (lambda n: f"{n / 10:g}", "0.5"),
            (lambda n: f"{n * 10}%", "50%"),
            (lambda n: f"{n * 10}", "50"),
            (str, "5"),
            (lambda n: f"{n}-{10 - n}", "5-5"),
            (lambda n: f"{(n - 5) / 5:g}", "0"),
        ]
    )
    own, order = rng.choice([even, "", "x", "-"]), rng.sample(names, len(names))
    body = {a: [own if a == b else cell(won[a, b]) for b in order] for a in names}
    numbers = [str(names.index(name) + 1) for name in order]
    layouts = [
        [[rng.choice(["", "vs", "Player"]), *order], *([a, *body[a]] for a in names)],
        [["", *order, "Total"], *([a, *body[a], "12"] for a in names)],
        [["a", "b", "wins", "losses"]]
        + [[a, b, str(won[a, b]), str(won[b, a])] for a, b in combinations(names, 2)],
        [["winner", "loser"], *([*pair] for pair in won for _ in range(won[pair]))],
        [["date", "home", "away", "score"]]
        + [["2024-05-01", *pair, "2-1"] for pair in won for _ in range(won[pair])],
        [["model_a", "model_b", "win_rate"]]
        + [[a, b, f"{won[a, b] / 10:g}"] for a, b in permutations(names, 2)],
    ]
    if not names[0].isdigit():
        crosstable = [[str(i + 1), a, "2100", *body[a]] for i, a in enumerate(names)]
        layouts.append([["No", "Name", "Elo", *numbers], *rng.sample(crosstable, len(names))])
    return dressed(rng, rng.choice(layouts)), margins


def random_ballots(rng):
    names = rng.choice(NAMES[:3])[: rng.randint(3, 5)]
    votes = [(rng.randint(1, 9), rng.sample(names, len(names))) for _ in range(rng.randint(3, 6))]
    total = sum(count for count, _ in votes)
    margins = {
        (a, b): Fraction(sum(n if v.index(a) < v.index(b) else -n for n, v in votes), total)
        for a, b in permutations(names, 2)
    }
    places = ["1st", "2nd", "3rd", "4th", "5th"][: len(names)]
    columns = [[str(count), *vote] for count, vote in votes]
    layouts = [
        [["count", "ballot"], *([str(count), " > ".join(vote)] for count, vote in votes)],
        [["votes", *places], *columns],
        [["count", *names], *([str(n), *(str(v.index(a) + 1) for a in names)] for n, v in votes)],
        [*map(list, zip(["Voters", *places], *columns, strict=True))],
    ]
    return dressed(rng, rng.choice(layouts)), margins


def random_policy(rng):
    """Kuhn's first move, as the chance of a bet with each card."""
    bets = {f"{card}|": rng.randint(1, 9) / 10 for card in "JQK"}
    mixes = {name: {"check": round(1 - bet, 1), "bet": bet} for name, bet in bets.items()}
    long = [["0", name, move, str(p)] for name, mix in mixes.items() for move, p in mix.items()]
    wide = [[name, *map(str, mix.values())] for name, mix in mixes.items()]
    layouts = [
        [["player", "infoset", "action", "probability"], *long],
        [["Prob", "Action", "Info set"], *(row[:0:-1] for row in long)],
        [["infoset", "check", "bet"], *wide],
        long,
    ]
    return dressed(rng, rng.choice(layouts)), mixes
