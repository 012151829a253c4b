"""The HTML reports in headless Chromium."""

import shlex
import shutil
from fractions import Fraction

import pytest
from made_results import made, write_results
from sparse_strategies import sparse_strategy
from uniform import uniform_profile

from nashcheck.compare.showing import explorer, likely_lines
from nashcheck.compare.showing.forms import PRESENTATIONS, adviser_of
from nashcheck.compare.showing.summary import summary_after
from nashcheck.games import Chance, Decision, Terminal, load_game
from nashcheck.games.forms import form_of
from nashcheck.solvers import solve
from nashcheck.solvers.advice.public.adviser import PublicAdviser
from nashcheck.support.document.model import Document
from nashcheck.support.document.writers import write_document

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on the PATH")


@pytest.fixture(scope="module")
def tab():
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
        page.set_default_timeout(120_000)
        events = []
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.on("dialog", lambda dialog: (events.append("a dialog"), dialog.dismiss()))
        page.on("request", lambda request: events.append(request.url))
        yield page, events
        browser.close()


@pytest.fixture
def open_page(tab):
    """Opens a file, and fails the test on any console message or request for anything else."""
    page, events = tab

    def opened(path):
        events.clear()
        page.goto(path.as_uri())
        events.remove(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        return page

    yield opened
    assert [event for event in events if not event.startswith("data:")] == []


@pytest.fixture
def explore(open_page, tmp_path):
    def explored(profile):
        presentation = PRESENTATIONS.of(profile[0].game)
        blocks = presentation.blocks(presentation.adviser(profile, 0, False), "nashcheck show x")
        write_document(Document("x", blocks[:1]), tmp_path / "x.html")
        return open_page(tmp_path / "x.html")

    return explored


def press(page, label):
    page.locator(".moves, .unplayed").get_by_text(label, exact=True).dispatch_event("click")


def shown_mix(page):
    cells = page.locator(".moves span").all_text_contents()
    return {
        move: float(text.split()[-1].strip("<>%")) / 100
        for move, text in zip(cells[::2], cells[1::2], strict=True)
    }


def assert_shows(page, mix):
    assert shown_mix(page) == pytest.approx({m: float(p) for m, p in mix.items() if p}, abs=1e-3)


def test_a_table_sorts_by_number_on_a_dark_phone(open_page, cli, tmp_path):
    values = {"<script>alert(1)</script>": Fraction(1, 9), "b": Fraction(-1, 2), "c": Fraction(10)}
    values["d" * 200] = Fraction(2)
    results = [made(g, bounds=(-1, 10), run={"exact": v, "curve": ()}) for g, v in values.items()]
    cli("report", write_results(tmp_path / "r.jsonl", results))
    page = open_page(tmp_path / "r.html")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 20, 20)"
    table = page.locator("table").first
    for expected in (["-1/2", "1/9", "2", "10"], ["10", "2", "1/9", "-1/2"]):
        table.get_by_role("button", name="value").click()
        assert table.locator("td:nth-child(2)").all_text_contents() == expected


@pytest.mark.slow
def test_a_wide_table_keeps_its_first_column_in_view(open_page, cli, tmp_path):
    cli("report", write_results(tmp_path / "r.jsonl", [made(), made(solver="b" * 40)]))
    frame = open_page(tmp_path / "r.html").locator(".scroll:has(table)").first
    first, last = frame.locator("td").first, frame.locator("td").last
    before = [cell.bounding_box()["x"] for cell in (first, last)]
    frame.evaluate("(frame) => { frame.scrollLeft = 1000; }")
    assert first.bounding_box()["x"] == pytest.approx(before[0], abs=1)
    assert first.bounding_box()["width"] < 180
    assert last.bounding_box()["x"] < before[1]


def test_the_explorer_walks_a_saved_solution(open_page, cli, tmp_path):
    solution = solve("liars-dice:1v1,sides=3", "highs")
    solution.save(tmp_path / "s.solution")
    assert cli("report", tmp_path / "s.solution").code == 0
    page = open_page(tmp_path / "s.html")
    page.get_by_label("Player 1's hand").select_option(label="2")
    page.get_by_label("Player 2's hand").select_option(label="3")
    assert_shows(page, solution.policy(0, "2|"))
    page.locator(".moves, .unplayed").get_by_text("1x2", exact=True).click()
    assert_shows(page, adviser_of(solution).mix(1, "3|1x2"))
    press(page, "2x3")
    assert_shows(page, adviser_of(solution).mix(0, "2|1x2 2x3"))
    press(page, "call")
    assert page.locator(".status").inner_text() == "Player 1 wins 1 from player 2."
    page.get_by_role("button", name="Start").click()
    assert_shows(page, solution.policy(0, "2|"))


@pytest.mark.slow
def test_the_explorer_follows_sparse_strategies_out_of_their_trees(explore):
    game = load_game("liars-dice:2v1,sides=3")
    profile = tuple(sparse_strategy(game, player, seed=player) for player in (0, 1))
    page = explore(profile)
    page.get_by_label("Player 1's hand").select_option(label="1,3")
    history = []
    for step, bid in enumerate(["1x1", "1x2", "1x3", "2x1", "2x2", "3x1", "3x3"]):
        hand = ("1,3", "1")[step % 2]
        assert_shows(page, profile[step % 2].mix(f"{hand}|{' '.join(history)}"))
        press(page, bid)
        history.append(bid)


def test_the_explorer_marks_what_it_left_out(explore, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_HISTORIES", 1)
    page = explore(uniform_profile(load_game("kuhn")))
    press(page, "bet")
    assert "no advice here" in page.locator(".status").inner_text()
    assert page.locator("code").inner_text() == "nashcheck show x --after bet --player 2 --hand Q"
    press(page, "fold")
    assert page.locator(".status").inner_text() == "Player 1 wins 1 from player 2."


@pytest.mark.slow
def test_the_explorer_deals_from_one_deck(explore):
    game = load_game("leduc")
    page = explore(uniform_profile(game))
    page.get_by_label("Player 1's hand").select_option(index=1)
    assert page.get_by_label("Player 2's hand").input_value() == "0"
    for _ in range(2):
        press(page, game.graph.labels[0][0])
    assert list(shown_mix(page).values()) == [0.25] * 4


class Markup:
    start = "deal"

    def node(self, state):
        if state == "deal":
            return Chance([(Fraction(1, 3), "plain"), (Fraction(2, 3), "</script><b>")])
        if isinstance(state, str):
            return Decision(1, state, {"<img src=x onerror=alert(1)>": 3, "$x_1$": -2})
        return Terminal(state)


def test_the_explorer_walks_a_tree_whose_labels_are_markup(explore):
    game = load_game(Markup())
    mixes = {"</script><b>": [Fraction(1, 4), Fraction(3, 4)]}
    page = explore(
        (form_of(game).strategy_from_mixes(0, {}), form_of(game).strategy_from_mixes(1, mixes))
    )
    assert_shows(page, {"outcome 1": 1 / 3, "outcome 2": 2 / 3})
    page.get_by_label("Go to an infoset").select_option(label="player 2: </script><b>")
    assert page.locator(".trail button").all_text_contents() == ["Start", "outcome 2"]
    assert_shows(page, {"<img src=x onerror=alert(1)>": 0.25, "$x_1$": 0.75})
    press(page, "$x_1$")
    assert page.locator(".status").inner_text() == "Player 2 wins 2 from player 1."


def test_the_explorer_shows_a_turn_as_grids(explore):
    game = "holdem:board=Ks9d5h2c,pot=100,stack=50,oop=AA,76s,ip=QsQh,AhKh,bets=allin"
    profile = solve(game, "highs").strategies
    page = explore(profile)
    for label in ("check", "check", "8h"):
        press(page, label)
    summary = summary_after(PublicAdviser(profile, 0, False), ["check", "check", "8h"])
    assert_shows(page, dict(zip(summary.moves, summary.frequencies + 1e-9, strict=True)))
    cell = next(cell for cell in summary.cells() if cell.fill)
    button = page.locator(".cells button", has_text=cell.name)
    button.click()
    assert page.locator(".cells button").count() == 169
    assert float(button.locator("span").inner_text()) == pytest.approx(cell.value, abs=0.06)
    names = zip(profile[0].game.names_of_hands(0), summary.held, strict=True)
    held = [name for name, share in names if share > 1e-3 and name[0] == cell.name[0]]
    assert page.locator(".combos td:first-child").all_text_contents() == held
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for label in ("allin", "fold"):
        press(page, label)
    assert (
        page.locator(".status").inner_text()
        == "Player 2 folds, and player 1 (oop) wins the pot of 100."
    )


def trail(page):
    return page.locator(".trail button").all_text_contents()[1:]


def wait_for_trail(page, steps):
    page.locator(".trail button").nth(len(steps)).wait_for()
    page.locator(".trail button").nth(len(steps) + 1).wait_for(state="detached")
    assert trail(page) == steps


@pytest.mark.slow
def test_a_mistake_in_perudo_with_back_reload_and_a_link(
    open_page, tab, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr(likely_lines, "SOLVING_SECONDS", 3)
    monkeypatch.setattr(explorer, "MOST_HISTORIES", 300)
    monkeypatch.chdir(tmp_path)
    solve("liars-dice:2v1,rule=perudo", gap=1e-3).save("my dice.solution")
    assert cli("report", "my dice.solution").code == 0
    page = open_page(tmp_path / "my dice.html")
    page.get_by_label("Player 1's hand").select_option(label="6,6")
    for bid in ("1x2", "1x6"):
        press(page, bid)
    assert "call" not in shown_mix(page)
    assert page.locator(".moves button").first.inner_text().startswith("2x6")
    assert "worth -1.000" in page.locator(".unplayed button", has_text="call").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    link, advice = page.url, page.locator(".explorer").inner_text()
    page.go_back()
    wait_for_trail(page, ["1x2"])
    page.get_by_label("Player 2's hand").select_option(label="4")
    page.go_forward()
    wait_for_trail(page, ["1x2", "1x6"])
    page.reload()
    assert page.get_by_label("Player 2's hand").input_value() == "3"
    for address in (f"{link.partition('#')[0]}#%zz/no?hand1=9", link):
        page.goto(address)
    wait_for_trail(page, ["1x2", "1x6"])
    assert page.locator(".explorer").inner_text() == advice
    for bid in ("2x2", "2x3", "2x4", "2x5"):
        press(page, bid)
    command = shlex.split(page.locator(".remarks code").inner_text())
    assert "move after 1x2 1x6 2x2 2x3 2x4 2x5" in cli(*command[1:]).out
    tab[1][:] = [event for event in tab[1] if "dice.html" not in event]


@pytest.mark.slow
def test_the_grid_on_a_phone_by_keys_and_cards(open_page, tab, cli, tmp_path):
    game = "holdem:board=Ks9d5h2c,pot=100,stack=150,oop=AA,AKs,76s,ip=QQ,AhKh,bets=50%"
    solve(game, gap=0.1).save(tmp_path / "turn.solution")
    assert cli("report", tmp_path / "turn.solution").code == 0
    page = open_page(tmp_path / "turn.html")
    chosen = page.locator(".cells [aria-pressed=true] b")
    assert page.locator("img[alt*='each first move']").count() == 0
    assert "Pot 100. Stacks 150 and 150." in page.locator(".status").inner_text()
    assert page.locator(".moves small").all_text_contents() == ["(50% pot)"]
    page.locator(".cells button").first.click()
    for key, cell in [("Left", "AA"), ("Down", "AKo"), ("Right", "KK"), ("Up", "AKs")]:
        page.keyboard.press(f"Arrow{key}")
        assert chosen.inner_text() == cell
    assert page.locator(".combos td:first-child").all_text_contents() == ["AhKh", "AdKd", "AcKc"]
    assert "top pair" in page.locator(".classes").inner_text()
    for label in ("check", "check"):
        press(page, label)
    boxes = {b.inner_text(): b.bounding_box() for b in page.locator(".cards button").all()}
    assert len({(card[1], box["y"]) for card, box in boxes.items()}) == 4
    assert len({(card[0], box["x"]) for card, box in boxes.items()}) == 13
    assert all(box["width"] > 20 and box["x"] + box["width"] <= 360 for box in boxes.values())
    press(page, "8h")
    page.reload()
    assert (chosen.inner_text(), trail(page)) == ("AKs", ["check", "check", "8h"])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for label in ("bet50", "call"):
        press(page, label)
    assert "the better hand wins the pot of 200" in page.locator(".status").inner_text()
    tab[1][:] = [event for event in tab[1] if "turn.html" not in event]
