"""The top of a report: the verdict, then each claim that failed."""

from collections import Counter
from collections.abc import Sequence

from ..document.cells import share_cell
from ..document.model import Block, Cell, Heading, Paragraph, Table, Tone
from ..document.text import counted
from ..results.findings import Findings, GameResults, grouped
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
    return _led([judgement], judgement.sentence)


def overall_verdict(findings: Findings) -> tuple[str, str]:
    """The word for all the games, and its sentence."""
    return _headline([game.judgement for game in findings.games]), _verdict_sentence(findings)


def _headline(judgements: Sequence[Judgement]) -> str:
    """The verdict where backends met, and otherwise what is known of the values."""
    if (verdict := worst(each.verdict for each in judgements)) != "inconclusive":
        return verdict
    if judgements and all(each.finished for each in judgements):
        return "finished"
    known = {each.standing for each in judgements}
    *better, least = [word for word in _STANDINGS if word in known] or ["no answer"]
    return f"{', '.join(better)} or {least}" if better else least


def _led(judgements: Sequence[Judgement], sentence: str) -> Paragraph:
    least = max(
        (each.standing for each in judgements), key=list(_STANDINGS).index, default="no answer"
    )
    word = _headline(judgements)
    return Paragraph(
        f"{word.capitalize()}: {sentence}", "good" if word == "finished" else _STANDINGS[least]
    )


def _verdict_sentence(findings: Findings) -> str:
    games = findings.games
    if len(games) == 1:
        return games[0].judgement.sentence
    counts = Counter(_standing(game) for game in games)
    of_all = f"of {counted(len(games), 'game')}"
    if counts["disagree"]:
        return f"a check failed on {counts['disagree']:,} {of_all}."
    proved = sum(game.judgement.exact is not None for game in games)
    proofs = f" Proved as exact fractions: {proved:,} {of_all}." * bool(proved)
    if all(each.run.budget and each.run.status == "solved" for each in findings.results):
        checked = f"Cross-checked by two backends or more: {counts['agree']:,} {of_all}."
        return f"every run finished and every claim held. {checked}{proofs}"
    if counts["agree"] == len(games):
        return (
            f"on all {len(games):,} games, at least two backends reached the target and every "
            f"claim held.{proofs}"
        )
    parts = {
        "agree": "cross-checked by two backends or more",
        "proved": "proved as exact fractions",
        "one": "solved to the target by one backend",
        "bounded": "bounded, but short of the target",
        "none": "without an answer",
    }
    listed = "; ".join(f"{counts[key]:,} {text}" for key, text in parts.items() if counts[key])
    if _is_survey(findings):
        lead = "no claim failed. Each game had one solver, and the referee measured every answer."
    else:
        lead = "no claim failed, but not every game is cross-checked."
    both = proved - counts["proved"]
    also = f" Cross-checked and proved too: {both:,}." if both else ""
    return f"{lead} {of_all.capitalize()}: {listed}.{also}"


def _is_survey(findings: Findings) -> bool:
    """Many games with one solver each: they ask for values, and for no cross-check."""
    games = findings.games
    return len(games) > 1 and all(len(game.solvers) == 1 for game in games)


def _standing(game: GameResults) -> str:
    if game.judgement.verdict != "inconclusive":
        return game.judgement.verdict
    if game.judgement.exact is not None:
        return "proved"
    if any(result.run.status == "solved" for result in game.results):
        return "one"
    return "none" if game.judgement.lower is None else "bounded"


def verdict_blocks(findings: Findings) -> list[Block]:
    sentence = _verdict_sentence(findings)
    blocks: list[Block] = [_led([game.judgement for game in findings.games], sentence)]
    if findings.verdict == "inconclusive" and _is_survey(findings):
        answered = all(game.judgement.lower is not None for game in findings.games)
        blocks = [Paragraph(sentence[0].upper() + sentence[1:], "good" if answered else "unsure")]
    planned, stored = findings.origin.runs or 0, len(findings.results)
    if stored < planned:
        text = f"The study is unfinished: {stored:,} of its {planned:,} runs are here."
        blocks.append(Paragraph(text, "unsure"))
    if findings.interrupted:
        blocks.append(Paragraph("The comparison was interrupted before its end.", "unsure"))
    if faults := [row for game in findings.games for row in _faults(game)]:
        blocks += [
            Heading("Disagreements"),
            Table(["game", "solver", "what failed"], faults, "Each check that failed."),
        ]
    return blocks


def _faults(game: GameResults) -> list[tuple[str, str, str]]:
    if game.judgement.verdict != "disagree":
        return []
    runs = [result.run for result in game.results]
    failed = [(game.name, run.solver, str(claim)) for run in runs for claim in run.failed_claims]
    return list(dict.fromkeys(failed)) or [(game.name, "", game.judgement.sentence)]


def claims_blocks(findings: Findings) -> list[Block]:
    rows = []
    for solver, results in grouped(findings.results, lambda result: result.run.solver).items():
        runs = [result.run for result in results if result.run.status != "skipped"]
        failed = Counter(claim.claim for run in runs for claim in run.failed_claims)
        refuted = [{claim.claim for claim in run.failed_claims} for run in runs]
        optimal = sum(r.optimal or "optimal" in f for r, f in zip(runs, refuted, strict=True))
        valued = sum(
            r.claimed is not None or "value" in f for r, f in zip(runs, refuted, strict=True)
        )
        rows.append(
            [
                solver,
                share_cell(sum(run.status == "solved" for run in runs), len(runs)),
                share_cell(optimal - failed["optimal"], optimal),
                share_cell(valued - failed["value"], valued),
                failed["exploitability"],
                len(results) - len(runs),
            ]
        )
    columns = ["solver", "target met", "“optimal” true", "value true", "wrong own gaps", "skipped"]
    caption = (
        "How often each backend's word was true. The referee decides whether the target was met. "
        "An empty cell means that the backend made no such claim. The figures are as each run "
        "stored them: results hold no strategies, so this page has not measured them again."
    )
    return [Heading("Claims"), Table(columns, rows, caption)]
