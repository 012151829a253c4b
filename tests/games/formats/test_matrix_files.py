"""A matrix, however it was saved, gives the clean matrix or a message that settles it."""

import csv
import datetime
import io
import zipfile
from fractions import Fraction as F

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nashcheck.games import (
    FormatError,
    InputError,
    NotConstantSumError,
    NumberError,
    TooLargeError,
    load_game,
)
from nashcheck.games.formats.matrix.table import read_matrix
from nashcheck.solvers import solve

CLEAN = [[3, F(-3, 2), 0], [-2, 4, F(1, 4)]]
BARE = "3,-1.5,0\n-2,4,0.25\n"
LABELLED = ",a,b,c\nup,3,-1.5,0\ndown,-2,4,0.25\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="m.csv"):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def payoffs_of(game):
    rows = game.node(game.start).moves.values()
    return [[game.node(leaf).payoff for leaf in game.node(row).moves.values()] for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        LABELLED,
        "3\t-1.5\t0\r\n-2\t4\t.25",
        "3;-1,5;0\r-2;4;0,25\r",
        'sep=,\n3,"-1,5",0\n-2,4,"0,25"\n',
        "  3  -1.5 0\n -2   4   1/4\n",
        "3 -1,5 0\n-2 4 0,25\n",
        "My own game\n3 -1,5 0\n-2 4 0,25\n",
        "3, \u22121½, 0\n\u20132, +4, 25%\n",
        "$3.00,($1.50),$0.00\n($2.00),$4.00,$0.25\n",
        "3e0,-15E-1,0\n-2,4,2.5e-01\n",
        "My game\n\n" + BARE + "\nSource: me\n",
        "My game, second try\n" + BARE,
        "Exported,2024\n\n" + LABELLED,
        "Version,2\n" + LABELLED,
        "# saved by hand\n3,-1.5,0\n# the second row\n-2,4,0.25\n",
        ",,,,\n,3,-1.5,0,\n,,,,\n,-2,4,0.25,\n",
        "a,b,c\n" + BARE,
        "up,3,-1.5,0\ndown,-2,4,0.25\n",
        "bet/call,3,-1.5,0\n# 2,-2,4,0.25\n",
        '"a" "b" "c"\n"up" 3 -1.5 0\n"down" -2 4 0.25\n',
        '"a","b","c"\n"1",3,-1.5,0\n"2",-2,4,0.25\n',
        ",0,1,2\n0,3,-1.5,0\n1,-2,4,0.25\n",
        "One, two, three\n,1,2,3\nup,3,-1.5,0\ndown,-2,4,0.25\n",
        "P1\\P2,10,20,50\nup,3,-1.5,0\ndown,-2,4,0.25\n",
        ",,Bob\n,,a,b,c\nAnn,up,3,-1.5,0\n,down,-2,4,0.25\n",
        ",,Bob\n,,1,2,3\nAnn,1,3,-1.5,0\n,2,-2,4,0.25\n",
        ",a,b,c,Notes\nup,3,-1.5,0,risky\ndown,-2,4,0.25,\n",
        LABELLED + "Column total,1,2.5,0.25\n",
        ",a,b,c,Row min\nup,3,-1.5,0,-1.5\ndown,-2,4,0.25,-2\nCol max,3,4,0.25,\n",
        "| | a | b | c |\n|--|--:|--|--|\n| up | 3 | -1.5 | 0 |\n| down | -2 | 4 | 1/4 |\n",
        '"(3, -3)","(-1.5, 1.5)","(0,0)"\n"(-2,2)","(4,-4)","(1/4, -1/4)"\n',
    ],
)
def test_ways_to_write_one_matrix(saved, text):
    assert payoffs_of(load_game(saved(text))) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(saved, encoding):
    text = LABELLED.replace("up", "café").replace("-2", "\u20132")
    matrix = read_matrix(saved(text.encode(encoding), "M.CSV"))
    assert matrix.payoffs == CLEAN
    assert (matrix.row_labels, matrix.column_labels) == (["café", "down"], ["a", "b", "c"])


@pytest.mark.parametrize(
    ("text", "option", "payoffs"),
    [
        ("0,1\n5,3\n2,7\n", "labels=columns", [[5, 3], [2, 7]]),
        ("0,1\n5,3\n2,7\n", "labels=none", [[0, 1], [5, 3], [2, 7]]),
        ("1,5,3\n2,2,7\n", "labels=rows", [[5, 3], [2, 7]]),
        ("fingers,one,two\n1,2,-3\n2,-3,4\n", "labels=both", [[2, -3], [-3, 4]]),
        ("fold,2,10\n5,3,0\n2,7,0\n", "labels=both", [[3, 0], [7, 0]]),
        ("1,250\t2\n7\t4\n", "decimal=point", [[1250, 2], [7, 4]]),
        ("1,250\t2\n7\t4\n", "decimal=comma", [[F(5, 4), 2], [7, 4]]),
        ("1.250;2\n7;4\n", "decimal=comma", [[1250, 2], [7, 4]]),
        ("3,1;2,2\n0,4;1,3\n", "decimal=comma", [[F("3.1"), F("2.2")], [F(".4"), F("1.3")]]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(saved, text, option, payoffs):
    path = saved(text)
    with pytest.raises(InputError, match=f"line \\d.*m.csv,{option}"):
        load_game(path)
    assert payoffs_of(load_game(f"{path},{option}")) == payoffs


@pytest.mark.parametrize(
    ("text", "payoffs"),
    [
        ("1.250;0,5\n7;4\n", [[1250, F(1, 2)], [7, 4]]),
        ('"1,250",0.5\n7,4\n', [[1250, F(1, 2)], [7, 4]]),
        ("-0,5;0,5\n0,5;-0,5\n", [[F(-1, 2), F(1, 2)], [F(1, 2), F(-1, 2)]]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("1,2,3\n4,5,6\n7,8,9\n", [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("[[0, 1, 2], [1, 0, 1], [2, 1, 0]]", [[0, 1, 2], [1, 0, 1], [2, 1, 0]]),
        ("5", [[5]]),
        ("5\n7\n", [[5], [7]]),
        (",a,b\nmin,1,5\nmid,2,3\nmax,7,0\n", [[1, 5], [2, 3], [7, 0]]),
    ],
)
def test_files_that_only_look_ambiguous(saved, text, payoffs):
    assert payoffs_of(load_game(saved(text))) == payoffs


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("", FormatError, "is empty"),
        ("a,b\n", FormatError, "no numbers"),
        ("3,1,5\n\n4,2\n", FormatError, "line 3, column 3: a number is missing"),
        ("3,1,5\n4\n", FormatError, "line 2, column 2: a number is missing"),
        ("3,1\n4,x\n", InputError, "line 2, column 2: 'x' is not a number"),
        ("3,1,x\n", InputError, "'x' is not a number|labels="),
        ("3,nan\n4,NaN\n", NumberError, "line 1, column 2.*finite"),
        ("3,1e999999999\n4,1\n", NumberError, "out of range"),
        ("3,1/0\n4,1\n", NumberError, "divides by zero"),
        ("3,1\n4,02-Jan\n", NumberError, "into a date"),
        ('3,1\n4,"2\n5,6\n', FormatError, "line 2: a quote is never closed"),
        (",a,b\na,1,2\nb,,\n", FormatError, "line 3, column 2: a number is missing"),
        (",a,b,c\nx,1,2\ny,4,3\n", FormatError, "column 4: a number is missing"),
        (LABELLED + "\n" + LABELLED, FormatError, "lines 1 to 3 alone.*lines 5 to 7 alone"),
        ('"(1,-1)","(2,2)"\n', NotConstantSumError, "add to 0.*column 2 add to 4"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", FormatError, "not a text file"),
        (b"PK\x03\x04broken", FormatError, "not a readable .xlsx"),
    ],
)
def test_faults_name_their_place(saved, text, error, message):
    with pytest.raises(error, match=message):
        load_game(saved(text))


def test_workbook(saved):
    rows = [["Title"], [], [None, "a", "b"], ["x", 1 / 3, 1.234], ["y", "0,5", "1.250"]]
    path = saved({"About": [["nothing here"]], "Game": rows}, "m.XLSX")
    assert payoffs_of(load_game(path)) == [[F(1, 3), F("1.234")], [F(1, 2), 1250]]


def test_workbook_with_several_matrices(saved):
    path = saved({"A": [[4, 2]], "B": [[7, 5]]}, "m.xlsx")
    with pytest.raises(FormatError, match="sheet="):
        load_game(path)
    assert payoffs_of(load_game(f"{path},sheet=B")) == payoffs_of(load_game(f"{path},sheet=2"))
    assert payoffs_of(load_game(f"{path},sheet=B")) == [[7, 5]]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=A2*2", "B2: the formula has no saved result"), (datetime.date(2024, 1, 2), "B2.*date")],
)
def test_workbook_faults(saved, cell, message):
    with pytest.raises(InputError, match=message):
        load_game(saved({"A": [[4, 2], [3, cell]]}, "m.xlsx"))


def test_size_limits(saved):
    with pytest.raises(TooLargeError, match="--max-nodes"):
        load_game(saved(("7," * 200 + "\n") * 200), max_nodes=100)
    with pytest.raises(TooLargeError, match="--max-nodes"):
        load_game(np.broadcast_to(1.0, (10**6, 10**6)))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(5_000_000))
    with pytest.raises(TooLargeError, match="unpacks"):
        load_game(saved(packed.getvalue(), "m.xlsx"), max_nodes=100)


def test_arrays_and_lists(tmp_path):
    np.save(tmp_path / "m.npy", np.array(CLEAN, dtype=float))
    sources = [CLEAN, tuple(map(tuple, CLEAN)), np.array(CLEAN), np.array(CLEAN, dtype=np.float32)]
    for source in [*sources, tmp_path / "m.npy"]:
        assert payoffs_of(load_game(source)) == CLEAN
    # Two-finger Morra is worth -1/12 to the even player.
    assert solve(load_game([[2, -3], [-3, 4]])).value == pytest.approx(-1 / 12)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([], "shape"),
        ([1, 2], "row 1 is no list"),
        ([[1, 2], [3]], "row 2 has 1 payoffs"),
        ([[1, "2"]], "row 1, column 2"),
        (np.zeros((2, 2, 2)), "shape"),
        (np.array([[1, 2], [np.inf, 0]]), "row 2, column 1.*finite"),
        (np.array([[1j]]), "must be an int"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), "masked"),
    ],
)
def test_bad_arrays(source, message):
    with pytest.raises(InputError, match=message):
        load_game(source)


quarters = st.integers(-40, 40).map(lambda n: F(n, 4))
matrices = st.integers(1, 4).flatmap(
    lambda width: st.lists(
        st.lists(quarters, min_size=width, max_size=width), min_size=2, max_size=4
    )
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    matrix=matrices,
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", ",/", ";/"]),
    corner=st.sampled_from(["", "Strategy", "P1 \\ P2"]),
    title=st.sampled_from(["", "A game\n", "A game; of 2 players\n\n"]),
    switches=st.tuples(*[st.booleans()] * 4),
)
def test_no_silent_misread(tmp_path_factory, matrix, marks, corner, title, switches):
    (delimiter, mark), (top, side, minus, gaps) = marks, switches
    rows = [
        [str(x) if mark == "/" else f"{float(x):g}".replace(".", mark) for x in r] for r in matrix
    ]
    rows = [[x.replace("-", "\u2212") if minus else x for x in row] for row in rows]
    rows = [[f"row {i}"] * side + row for i, row in enumerate(rows)]
    rows = [[corner] * side + [f"C{j}" for j in range(len(matrix[0]))]] * top + rows
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n" * (1 + gaps)).writerows(rows)
    if len(rows[0]) == 1 and mark == ",":
        return  # With no delimiter in sight, 1,5 is two cells.
    path = tmp_path_factory.getbasetemp() / "drawn.csv"
    path.write_text(title + text.getvalue(), encoding="utf-8")
    labels = [["none", "rows"], ["columns", "both"]][top][side]
    told = f"{path},labels={labels},decimal={'comma' if mark == ',' else 'point'}"
    assert payoffs_of(load_game(told)) == matrix
    try:
        found = payoffs_of(load_game(path))
    except FormatError as error:
        found = str(error)
    assert found == matrix or ("can be read" in found and not (top and side and mark != ","))
