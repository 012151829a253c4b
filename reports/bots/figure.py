"""Draws search.svg from the figures that measure.py wrote."""

import json
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

HERE = Path(__file__).parent

figure = Figure(figsize=(8, 3), layout="constrained")
for axes, name in zip(figure.subplots(1, 2, sharey=True), ("2v2", "5v5"), strict=True):
    asked, least, most = zip(*json.loads((HERE / f"{name}.json").read_text())["curve"], strict=True)
    thousands = [count / 1000 for count in asked]
    axes.fill_between(thousands, least, most, color="0.9", step="post")
    axes.step(thousands, most, "--", color="0.3", where="post", label="the gap is at most")
    axes.step(thousands, least, color="#b2182b", where="post", label="the gap is at least")
    axes.set(title=name, xlabel="thousands of infosets asked", xlim=(0, thousands[-1]))
figure.axes[0].set(ylabel="gap", ylim=(0, 2.05))
figure.axes[0].legend(frameon=False)
with rc_context({"svg.hashsalt": "bots"}):
    figure.savefig(HERE / "search.svg", metadata={"Date": None, "Creator": None})
