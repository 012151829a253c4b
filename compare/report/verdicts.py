"""The top of a report: the verdict, then each claim that failed."""

from collections import Counter
from collections.abc import Sequence

from nashcheck.support.document.cells import TONES, share_cell
from nashcheck.support.document.model import Block, Cell, Heading, Paragraph, Table, Tone
from nashcheck.support.document.text import counted
from nashcheck.support.grouping import grouped

from ..results.game_runs import GameRuns
from ..results.result_set import ResultSet
from ..verdict import Judgement, worst

# What may be known of a value, from best to worst.
_STANDINGS: dict[str, Tone] = {
    "proved": "good",
    "cross-checked": "good",
    "bounded by one backend": "unsure",
    "bounded": "unsure",
    "no answer": "unsure",
    "disagree": "bad",
}


def standing_cell(judgement: Judgement) -> Cell:
    return Cell(judgement.standing, tone=_STANDINGS[judgement.standing])


def standing_paragraph(judgement: Judgement) -> Paragraph:
    word = _headline([judgement])
    return Paragraph(f"{word.capitalize()}: {judgement.sentence}", _tone(word, [judgement]))


def overall_verdict(result_set: ResultSet) -> tuple[str, str]:
    """The word for all the games, and its sentence."""
    if result_set.verdict == "unfinished":
        return "unfinished", f"{_stored_so_far(result_set)}, and no claim failed in those."
    return _headline([game.judgement for game in result_set.games]), _verdict_sentence(result_set)


def _stored_so_far(result_set: ResultSet) -> str:
    stored = len(result_set.results)
    return f"the study has {stored:,} of its {stored + result_set.missing:,} runs"


def _headline(judgements: Sequence[Judgement]) -> str:
    """The verdict, unless what is known of the values says more."""
    verdict = worst(each.verdict for each in judgements)
    known = {each.standing for each in judgements}
    if verdict in ("agree", "disagree") or (verdict == "measured" and "proved" not in known):
        return verdict
    *better, least = [word for word in _STANDINGS if word in known] or ["no answer"]
    return f"{', '.join(better)} or {least}" if better else least


def _tone(word: str, judgements: Sequence[Judgement]) -> Tone | None:
    if word in ("measured", "unfinished"):
        return TONES[word]
    standings = (each.standing for each in judgements)
    return _STANDINGS[max(standings, key=list(_STANDINGS).index, default="no answer")]


def _verdict_sentence(result_set: ResultSet) -> str:
    games = result_set.games
    if len(games) == 1:
        return games[0].judgement.sentence
    counts = Counter(_standing(game) for game in games)
    of_all = f"of {counted(len(games), 'game')}"
    if counts["disagree"]:
        return f"a check failed on {counts['disagree']:,} {of_all}."
    proved = sum(game.exact is not None for game in games)
    proofs = f" Proved as exact fractions: {proved:,} {of_all}." if proved else ""
    on_all = "on both games" if len(games) == 2 else f"on all {len(games):,} games"
    if all(each.run.status == "spent" for each in result_set.results):
        return f"{on_all}, each run spent its budget and every claim held."
    if counts["agree"] == len(games):
        return f"{on_all}, at least two backends reached the target and every claim held.{proofs}"
    parts = {
        "agree": "cross-checked by two backends or more",
        "proved": "proved as exact fractions",
        "one": "solved to the target by one backend",
        "spent": "bounded after a budget",
        "bounded": "bounded, but short of the target",
        "none": "without an answer",
    }
    listed = "; ".join(f"{counts[key]:,} {text}" for key, text in parts.items() if counts[key])
    if _is_survey(result_set):
        lead = "no claim failed. Each game had one solver, and the referee measured every answer."
    else:
        lead = "no claim failed, but not every game is cross-checked."
    both = proved - counts["proved"]
    also = f" Cross-checked and proved too: {both:,}." if both else ""
    return f"{lead} {of_all.capitalize()}: {listed}.{also}"


def _is_survey(result_set: ResultSet) -> bool:
    """Many games with one solver each: they ask for values, and for no cross-check."""
    games = result_set.games
    return len(games) > 1 and all(len(game.solvers) == 1 for game in games)


def _standing(game: GameRuns) -> str:
    if game.verdict in ("agree", "disagree"):
        return game.verdict
    if game.exact is not None:
        return "proved"
    if any(result.run.status == "solved" for result in game.results):
        return "one"
    if any(result.run.status == "spent" for result in game.results):
        return "spent"
    return "none" if game.lower is None else "bounded"


def verdict_blocks(result_set: ResultSet) -> list[Block]:
    word, sentence = overall_verdict(result_set)
    tone = _tone(word, [game.judgement for game in result_set.games])
    blocks: list[Block] = [Paragraph(f"{word.capitalize()}: {sentence}", tone)]
    if result_set.verdict in ("measured", "inconclusive") and _is_survey(result_set):
        answered = all(game.lower is not None for game in result_set.games)
        blocks = [Paragraph(sentence[0].upper() + sentence[1:], "good" if answered else "unsure")]
    if result_set.missing and word != "unfinished":
        blocks.append(Paragraph(f"Unfinished: {_stored_so_far(result_set)}.", "unsure"))
    if result_set.interrupted:
        blocks.append(Paragraph("The comparison was interrupted before its end.", "unsure"))
    if faults := [row for game in result_set.games for row in _faults(game)]:
        blocks += [
            Heading("Disagreements"),
            Table(["game", "solver", "what failed"], faults, "Each check that failed."),
        ]
    return blocks


def _faults(game: GameRuns) -> list[tuple[str, str, str]]:
    if game.verdict != "disagree":
        return []
    failed = [(game.game, run.solver, str(each)) for run in game.runs for each in run.failed_claims]
    return list(dict.fromkeys(failed)) or [(game.game, "", game.judgement.sentence)]


def claims_blocks(result_set: ResultSet) -> list[Block]:
    rows = []
    budgeted = any(result.run.budget_only for result in result_set.results)
    for solver, results in grouped(result_set.results, lambda result: result.run.solver).items():
        runs = [result.run for result in results if result.run.status != "skipped"]
        failed = Counter(claim.claim for run in runs for claim in run.failed_claims)
        refuted = [{claim.claim for claim in run.failed_claims} for run in runs]
        optimal = sum(r.optimal or "optimal" in f for r, f in zip(runs, refuted, strict=True))
        valued = sum(
            r.claimed is not None or "value" in f for r, f in zip(runs, refuted, strict=True)
        )
        aimed = [run for run in runs if run.status == "solved" or not run.budget_only]
        endings = [share_cell(sum(run.status == "solved" for run in aimed), len(aimed))]
        if budgeted:
            spent = sum(run.status == "spent" for run in runs)
            endings.append(share_cell(spent, len(runs) - len(aimed)))
        rows.append(
            [
                solver,
                *endings,
                share_cell(optimal - failed["optimal"], optimal),
                share_cell(valued - failed["value"], valued),
                failed["exploitability"],
                len(results) - len(runs),
            ]
        )
    columns = ["solver", "target met", "“optimal” true", "value true", "wrong own gaps", "skipped"]
    if budgeted:
        columns.insert(2, "budget spent")
    caption = (
        "How often each backend's word was true. The referee decides whether the target was met. "
        "An empty cell means that the backend made no such claim. The figures are as each run "
        "stored them: results hold no strategies, so this page has not measured them again."
    )
    return [Heading("Claims"), Table(columns, rows, caption)]
