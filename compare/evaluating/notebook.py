"""An evaluation, a table of cross-play and a best response, as a notebook shows them."""

from itertools import islice

from nashcheck.games.game import count_text
from nashcheck.support.document.digits import interval_text
from nashcheck.support.document.display import document_of
from nashcheck.support.document.model import Block, Bullets, CellValue, Document, Paragraph, Table

from .cross import CrossPlay
from .evaluation import Evaluation
from .response import BestResponse
from .wording import amount_text, guarantee_text, leak_text

_INFOSETS_SHOWN = 20
# Even an equilibrium could do better against one particular best response. So leaks are listed
# only where the gap is more than this share of the payoffs.
_LEAKY = 1e-6


@document_of.register
def evaluation_document(found: Evaluation) -> Document:
    rows: list[tuple[CellValue, CellValue]] = []
    if found.value_bounds and found.gap is not None and found.least_gap is not None:
        gap, least = found.gap, found.least_gap
        low, high = found.value_bounds
        # The search for the value may lag behind those for the best responses.
        is_known = found.complete and high - low <= _LEAKY * found.game.payoff_scale
        rows.append(("value against itself", _between(low, high, is_known)))
        rows.append(("gap", _between(least, gap, found.complete)))
        rows.append(("exploitability", _between(least / 2, gap / 2, found.complete)))
    if found.asked:
        rows.append(("infosets asked", f"{found.asked:,}"))
    if found.reason:
        rows.append(("search stopped by", found.reason))
    blocks: list[Block] = [Table(("game", found.game.name), rows)]
    for player, bounds in enumerate(found.guarantees):
        if bounds:
            blocks.append(Paragraph(guarantee_text(player, bounds[player])))
        if found.was_read(player) and (found.least_gap or 0) > _LEAKY * found.game.payoff_scale:
            blocks.append(Bullets([leak_text(found.game, player, x) for x in found.leaks(player)]))
    return Document("", [*blocks, *map(Paragraph, found.notes)])


@document_of.register
def cross_play_document(table: CrossPlay) -> Document:
    rows = []
    for name, lows, highs in zip(table.names, table.lower, table.upper, strict=True):
        entries = zip(lows.tolist(), highs.tolist(), strict=True)
        rows.append([name, *(_between(low, high, table.complete) for low, high in entries)])
    caption = f"{table.game.name}: what each row wins as player 1 against each column as player 2"
    return Document("", [Table(("", *table.names), rows, caption), *map(Paragraph, table.notes)])


@document_of.register
def response_document(response: BestResponse) -> Document:
    strategy = response.strategy
    shown = list(islice(strategy.mixes(), _INFOSETS_SHOWN))
    rows = [(infoset, max(mix, key=mix.__getitem__)) for infoset, mix in shown]
    if more := strategy.game.size.infosets[strategy.player] - len(shown):
        rows.append((f"and {count_text(more)} more", ""))
    caption = f"Player {strategy.player + 1}'s best response in {strategy.game.name}"
    return Document("", [Table(("infoset", "move"), rows, caption)])


def _between(low: float, high: float, met: bool) -> str:
    return amount_text((low + high) / 2, 6) if met else interval_text(low, high)
