"""The plots of the known-item report, as data URLs."""

from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter

from sketchfind.arrays import Array
from sketchfind.evaluation.analysis import Series
from sketchfind.evaluation.known_item import KnownItemSweep
from sketchfind.reports.pages import figure_url, new_plot


def recall_plot(
    method: str,
    series: list[Series],
    curves: list[tuple[Array, Array, Array]],
    cuts: Array,
    colours: dict[str, str],
    pictures: int,
) -> str:
    """One method's recall by rank, since wide bands hide each other. The other methods show as thin lines."""
    figure, axes = new_plot()
    for each, (recall, low, high) in zip(series, curves, strict=True):
        colour = colours[each.method]
        if each.method == method:
            style, label = ("--", "oracle") if each.oracle else ("-", "fixed setting")
            axes.step(cuts, recall, style, where="post", color=colour, linewidth=2, label=label)
            axes.fill_between(cuts, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
        elif not each.oracle:
            axes.step(cuts, recall, where="post", color=colour, linewidth=0.6)
    axes.plot(cuts, cuts / pictures, ":", color="#999999", label="chance, unfiltered")
    axes.set(title=method, xscale="log", xlabel="Rank", xlim=(1, max(2, pictures)))
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter())
    _finish(axes, "Targets found")
    return figure_url(figure)


def stroke_plot(sweep: KnownItemSweep, colours: dict[str, str]) -> str:
    """Recall at ten against the share of strokes drawn, for each method's fixed setting."""
    figure, axes = new_plot()
    for method, places in sweep.methods.items():
        recalls = [sweep.summary(ranks[:, places[0]]).recall[10] for ranks in sweep.stroke_ranks.values()]
        axes.plot(list(sweep.stroke_ranks), recalls, "o-", color=colours[method], label=method, clip_on=False)
    axes.set(xlabel="Strokes drawn", xlim=(0, 100))
    axes.xaxis.set_major_formatter(PercentFormatter())
    _finish(axes, "Targets in the first ten")
    return figure_url(figure)


def _finish(axes: Axes, recall_label: str) -> None:
    axes.set(ylabel=recall_label, ylim=(0, 1.01))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="#e6e9ec")
    axes.legend(loc="best", edgecolor="none")
