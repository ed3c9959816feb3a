"""The README's chart of F1 against speed."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from tools import PEERS

OUR_COLOUR, PEER_COLOUR = "#1f5fbf", "#6b6b6b"


def draw_chart(points: Mapping[str, tuple[float, float]], path: Path) -> None:
    """Each tool's characters a second, and its F1 from 0 to 100."""
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlim=(600, 600_000), ylim=(60, 103))
    for name, (speed, f1) in points.items():
        colour = PEER_COLOUR if name in PEERS else OUR_COLOUR
        axes.scatter(speed, f1, s=50, color=colour, zorder=2)
        is_lowest = f1 == min(point[1] for point in points.values())
        axes.annotate(
            f"{name}\n{f1:.1f}, {float(f'{speed:.3g}'):,.0f}/s",
            (speed, f1),
            xytext=(0, -8 if is_lowest else 8),
            textcoords="offset points",
            ha="center",
            va="top" if is_lowest else "bottom",
            color=colour,
            fontsize=9,
        )
    axes.set(xlabel="Characters a second, on two cores", ylabel="F1 on MSRA test")
    axes.text(
        0.02,
        0.4,
        "The grey peers were not trained on MSRA.",
        transform=axes.transAxes,
        color=PEER_COLOUR,
        fontsize=9,
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart"}):
        figure.savefig(path, metadata={"Date": None})
