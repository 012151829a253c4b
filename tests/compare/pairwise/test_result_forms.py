"""Charts, crosstables, PGN and PrefLib files, and the options that say what a file means."""

from fractions import Fraction as F
from itertools import permutations

import pytest
from written_results import margins_in, offers

from nashcheck.compare import rank
from nashcheck.games import InputError

# A beats B by 1/5, B beats C by 2/5, and C beats A by 3/10.
CHARTS = [
    ",A,B,C\nA,5,6,3.5\nB,4,5,7\nC,6.5,3,5\n",
    ",A,B,C\nA,-,6-4,3.5-6.5\nB,4-6,-,7-3\nC,6.5-3.5,3-7,-\n",
    ",A,B,C,Total\nA,5-5,6:4,3.5-6.5,9.5\nB,,5-5,7-3,11\nC,,,5-5,9.5\n",
    "Key\nGreen: rate >= .6\n,A,B,C\nA,,0.6,0.35\nB,0.4,,0.7\nC,0.65,0.3,\n",
    "| | A | B | C |\n| :-: | --: | --: | --: |\n| **A** | x | 60 | 35 |\n"
    "| **B** | 40 | x | 70 |\n| **C** | 65 | 30 | x |\n",
    "No,Name,Elo,1,2,3,Pts\n3,C,2100,.65,.3,x,1\n1,A,2200,x,.6,.35,1\n2,B,2000,.4,x,.7,1\n",
    "Name,3,1,2\nA,.35,.5,.6\nB,.7,.4,.5\nC,.5,.65,.3\n",
    "Deck 1,Deck 2,Games,Player 1 Win Rate,Player 2 Win Rate\nA,B,9,50,30\nB,C,9,70,30\n"
    "C,A,9,65,35\n",
]
# A beats B by 1/2, B beats C by 1, and C beats A by 1/2.
SEASONS = [
    "Home \\ Away,AAX,BBX,CCX\nA,—,2\u20131,0\u20130\n"
    "B,1\u20131,—,3\u20130\nC,2\u20130,0\u20131,—\n",
    "Home,C,A,B\nA,0-0,,2-1\nB,3-0,1-1,\nC,,2-0,0-1\n",
    ",A,B,C\nA,**,1 ½,0 ½\nB,0 ½,**,1 1\nC,1 ½,0 0,**\n",
    ",A,B,C\nA,xx,1=,0=\nB,0=,xx,11\nC,1=,00,xx\n",
    "a,b,result\nA,B,3\nB,A,1\nC,B,0\nC,A,3\nA,C,1\n",
    '[{"winner": "A", "loser": "B", "n": 3}, {"winner": "B", "loser": "A", "n": 1},\n'
    '{"winner": "B", "loser": "C", "n": 1}, {"winner": "C", "loser": "A", "n": 3},\n'
    '{"winner": "A", "loser": "C", "n": 1}]',
    "".join(
        f'[White "{a}"]\n[Black "{b}"]\n[Result "{r}"]\n\n1. e4 {{[White "Z"]}} {r}\n\n'
        for a, b, r in map(
            str.split, ["A B 1-0", "B A 1/2-1/2", "C B 0-1", "A C 0-1", "A C 1/2-1/2", "B C *"]
        )
    ),
]
PREFLIB = (
    "# DATA TYPE: {}\n# NUMBER ALTERNATIVES: 3\n# NUMBER VOTERS: 10\n"
    "# ALTERNATIVE NAME 1: Ash, the elder\n# ALTERNATIVE NAME 2: B\n# ALTERNATIVE NAME 3: C\n{}"
)


@pytest.fixture
def read(tmp_path):
    def of(text, **options):
        (tmp_path / "results.txt").write_bytes(text.encode())
        return rank(tmp_path / "results.txt", solvers=[], resamples=0, **options).contest

    return of


def wins(contest):
    rows = zip(contest.names, contest.margins, strict=True)
    return {a + b: m for a, row in rows for b, m in zip(contest.names, row, strict=True) if m > 0}


@pytest.mark.parametrize("text", CHARTS)
def test_charts(read, text):
    assert wins(read(text)) == {"AB": F(1, 5), "BC": F(2, 5), "CA": F(3, 10)}


@pytest.mark.parametrize("text", SEASONS)
def test_seasons_and_tournaments(read, text):
    assert wins(read(text)) == {"AB": F(1, 2), "BC": 1, "CA": F(1, 2)}


@pytest.mark.parametrize(
    ("text", "margins"),
    [
        ("a,b,win_rate\nA,B,0.61\nB,A,0.41\n", {"--average": F(1, 5)}),
        (",A,B\nA,52,61\nB,45,55\n", {"--kind rates --average": F(4, 25)}),
        (",A,B\nA,,30-20\nB,25-25,\n", {"--average": F(1, 10), "--kind matches": F(1, 2)}),
        (",A,B\nA,,0.6\nB,,\n", {"--kind rates": F(1, 5), "--kind margins": F(3, 5)}),
        (",A,B\nA,,60\nB,30,\n", {"--kind rates": F(3, 10), "--kind counts": F(1, 3)}),
        (
            ",A,B\nA,,3-1-2\nB,,\n",
            {"--kind wins-draws-losses": F(1, 6), "--kind wins-losses-draws": F(1, 3)},
        ),
        (
            "a,b,result\nA,B,2\nA,B,2\nA,B,1\nB,A,0\n",
            {"--kind points": F(3, 4), "--kind winners": F(-1, 4)},
        ),
        ("a,b,result\nA,B,1\nA,B,1\nA,B,3\n", {"--kind points": F(1, 3)}),
        ("('A', 'B', 20.5)\n('B', 'A', -20.5)\n", {"--kind margins": F(41, 2)}),
        ("away,home,score\nA,B,2-1\n", {"--columns 1,2,3": 1, "--columns 2,1,3": -1}),
        ("winner,loser,weight\nA,B,3\nB,A,1\n", {"--columns 1,2": 0, "--columns 1,2,3": F(1, 2)}),
        ("d,h,v,hg,vg\nMay,B,A,1,2\n", {"--columns 2,3,4,5": 1}),
        ("Sieger;Zweiter\nA;B\nB;C\n", {"--columns 1,2 --labels columns": 1, "--labels none": 1}),
        ('{"B": {"A": 0.6}, "A": {"B": 0.4}}', {"--labels columns": F(1, 5)}),
        ("winner,loser\nA,B\nB,C\n\nour club, May\n", {"--cells A1:B3": 1}),
        (",A,B,C\nA,,.6,.7\nB,.4,,.5\n", {"--labels both": F(1, 5), "--columns 1,2,3": F(1, 5)}),
        (
            "May\n,A,B\nA,,.6\nB,.4,\nJune\n,A,B\nA,,.7\nB,.3,\n",
            {"--cells A2:C4": F(1, 5), "--cells A6:C8": F(2, 5)},
        ),
        (
            "Nr,A,B,C\n1,1,3,3\n2,2,3,3\n3,3,1,3\n4,2,2,3\n5,1,2,3\n",
            {"--kind ballots": F(2, 5), "--kind scores": F(-2, 5)},
        ),
        ("A,.52,.61\nB,.41,.49\n", {"--average": F(1, 5)}),
        ("No,Red,Blue,Winner\n1,A,B,red\n2,A,B,red\n3,A,B,blue\n", {"--columns 2,3,4": F(1, 3)}),
        (
            "P [A],P [B],Q [A],Q [B]\n1,2,2,1\n1,2,2,1\n",
            {"--columns 1,2 --kind ballots": 1, "--columns 3,4 --kind ballots": -1},
        ),
        (
            "us,them,result\nA,B,0\nB,A,1\nA,B,0\n",
            {"--columns 1,2,3": -1, "--columns 1,2,3 --kind winners": 1},
        ),
        ("A 2-1 B\nC 1-0 B again\n", {"--kind matches": 1}),
        ("winner,loser\nA,B\nNA,B\n", {"--kind matches": 1}),
        ("1,A,B,C\n2,B,A,C\n", {"--kind ballots": F(-1, 3), "--columns 2,3,4 --kind ballots": 0}),
    ],
)
def test_each_printed_option_reads_the_file_as_it_says(tmp_path, text, margins):
    (path := tmp_path / "results.txt").write_text(text)
    with pytest.raises(InputError) as refusal:
        margins_in(path)
    offered = {flags: margins_in(path, flags)["A", "B"] for flags in offers(refusal.value)}
    assert offered.items() >= margins.items()


@pytest.mark.parametrize(
    "text",
    [
        "bot,mean_return\nalder,6.5\nbeech,-2.1\ncedar,30.2\n",
        "alder,6\nbeech,2\ncedar,3\n",
        "team,W,D,L\nAx,3,1,0\nBx,2,2,1\nCx,1,3,2\n",
        "match,team1,team2,week\n0,0,6,4.1\n1,1,4,4.1\n2,2,7,4.1\n",
        "voter,candidate,rank\nv1,A,1\nv1,B,2\nv2,B,1\nv2,A,2\n",
    ],
)
def test_what_is_no_pairwise_result_is_refused(read, text):
    with pytest.raises(InputError, match=r"Give a square table|standings") as refusal:
        read(text)
    assert offers(refusal.value) == []


def test_unknown_titles_get_only_plausible_options(read):
    pairs = enumerate(permutations("ABCD", 2))
    rows = (f"{n + 20},{a},{b},{n % 4},{n % 3},{900 + 7 * n},{a}-Platz\n" for n, (a, b) in pairs)
    with pytest.raises(InputError) as refusal:
        read("Runde,Heim,Gast,Tore,Gegentore,Zuschauer,Ort\n" + 2 * "".join(rows))
    assert offers(refusal.value) == ["--columns 2,3,4,5"]


def only_offer(path, text):
    """The flags of the one option that is offered, and the margins that they give."""
    path.write_text(text)
    with pytest.raises(InputError) as refusal:
        margins_in(path)
    (flags,) = offers(refusal.value)
    return flags, margins_in(path, flags)


@pytest.mark.parametrize(
    ("rows", "margin"),
    [
        ("A,B,0.6,0.4 A,B,0.9,0.1 B,C,0.2,0.8", F(1, 2)),
        ("A,B,60,40 A,B,90,10 B,C,20,80", F(1, 2)),
        ("A,B,60%,40% A,B,90%,10% B,C,20%,80%", F(1, 2)),
        ("A,B,0.6,0.1 A,B,0.4,0.3 B,A,0.4,0.4 B,C,0.2,0.8", F(1, 5)),
    ],
)
def test_repeated_rates_are_offered_as_their_mean_and_not_as_scores(tmp_path, rows, margin):
    flags, margins = only_offer(tmp_path / "r.csv", "\n".join(["un,deux,g1,g2", *rows.split()]))
    assert (flags, margins["A", "B"]) == ("--columns 1,2,3,4 --kind rates --average", margin)


@pytest.mark.parametrize("rows", ["1,2,3 2,3,1 4 4 4 1,3,2", "4,1 3,4 4 1,2 3 4,2"])
def test_ballots_of_entries_numbers_are_not_offered_as_ranks_or_in_parts(tmp_path, rows):
    flags, margins = only_offer(tmp_path / "r.csv", "\n".join(["A,B,C,D", *rows.split()]))
    written = [[" ABCD"[int(n)] for n in row.split(",")] for row in rows.split()]
    meant = rank({" > ".join(ballot): written.count(ballot) for ballot in written}, solvers=[])
    assert flags == "--kind orders"
    assert {a + b: m for (a, b), m in margins.items() if m > 0} == wins(meant.contest)


def test_an_order_with_an_unknown_number_is_refused(read):
    with pytest.raises(InputError, match=r"line 3.*different numbers from 1 to 3"):
        read("A,B,C\n2,3,1\n4,1,2\n", kind="orders")


@pytest.mark.parametrize("titles", ["own_id,own,rival_id,rival", "Nr,Heim,Nummer,Gast"])
def test_entries_numbers_are_not_offered_as_scores(tmp_path, titles):
    pairs = enumerate(permutations(enumerate("ABCD", 3), 2))
    rows = [f"{i},{a},{j},{b},{n % 4},{n % 3}" for n, ((i, a), (j, b)) in pairs]
    flags, _ = only_offer(tmp_path / "r.csv", "\n".join([f"{titles},x,y", *rows, *rows]))
    assert flags == "--columns 2,4,5,6"


def test_a_voters_district_is_not_offered_as_an_entry(tmp_path):
    picks = ["A,B", "A,C", "B,A", "C,A"] * 2
    rows = [f"{n},{'NS'[n % 2]},{pick}" for n, pick in enumerate(picks, 1)]
    _, margins = only_offer(tmp_path / "r.csv", "\n".join(["voter no,state,pick,reserve", *rows]))
    assert {pair: m for pair, m in margins.items() if m > 0} == dict.fromkeys(
        [("A", "B"), ("A", "C")], F(1, 2)
    )


def test_a_schedule_of_numbered_entries(read):
    text = "5,4,2\n1,2,3\n2,3,1\n3,1,2\n"
    with pytest.raises(InputError, match="--labels rows"):
        read(text)
    margins = {"12": F(3, 11), "23": F(7, 11), "31": F(1, 11)}
    assert wins(read(text, labels="rows")) == margins


def test_named_voters_ranks_are_no_crosstable(read):
    assert read("voter,A,B,C\nP,1,2,3\nQ,2,3,1\nR,3,1,2\nS,1,2,3\n").kind == "ballots"


@pytest.mark.parametrize(
    ("form", "orders", "lead"),
    [
        ("soc", "7: 1,2,3\n3: 2, 1, 3\n", F(2, 5)),
        ("soi", "5: 1\n3: 2\n2: 3\n", F(1, 5)),
        ("toc", "6: {1,2},3\n4: 1,{2,3}\n", F(2, 5)),
        ("cat", "3: 1,{2,3}\n7: {},{1,2,3}\n", F(3, 10)),
    ],
)
def test_preflib(read, form, orders, lead):
    contest = read(PREFLIB.format(form, orders))
    assert (contest.names, contest.margins[0][1]) == (["Ash, the elder", "B", "C"], lead)


def test_preflib_files_that_are_cut_short(read):
    assert "7 of its 10 voters" in read(PREFLIB.format("soc", "7: 1,2,3\n")).notes[0]
    for orders in ("7: 1,2,3\n3: 2,1", "7: 1,2,3\n3: 2,{1", "7: 1,2,3\n3: 2,1,4"):
        with pytest.raises(InputError, match="line 8"):
            read(PREFLIB.format("soc", orders))


def test_the_flags(cli, tmp_path):
    (path := tmp_path / "r.csv").write_text("junk\nx,y,n,rate\nA,B,9,.61\nB,A,9,.41\n")
    flags = ("--cells", "A2:D4", "--columns", "1,2,4", "--average", "-s", "highs")
    result = cli("rank", path, *flags, "--json")
    assert result.json["margins"][0] == ["0", "1/5"]
    assert "as win rates out of 1 among 2 entries" in result.err


def test_the_first_cell_that_is_no_number_is_named(read):
    with pytest.raises(InputError, match="line 2, column 3: 'oops'"):
        read(",A,B,C,D\nA,,oops,.6,.6\nB,.4,,hm,.6\nC,.4,.4,,oops\nD,.4,.4,.4,\n")


def test_a_row_with_a_cell_too_many_is_refused_with_no_option(read):
    rows = "Name,AL,BT,CY\nAlma,,6,3.5\nBert,.5,4,,7\nCyd,6.5,3,\n"
    with pytest.raises(InputError, match=r"line 3, column 5: this row runs on past the header.$"):
        read(rows)
    assert wins(read(rows.replace(",.5", "")))["BertCyd"] == F(2, 5)


def test_rates_with_their_names_at_the_right_are_not_offered_as_ballots(read):
    with pytest.raises(InputError) as refusal:
        read("C,B,A,\n0.7,0.35,0.5,A\n0.4,0.5,0.65,B\n0.5,0.6,0.3,C\n")
    assert "--kind ballots" not in str(refusal.value)
