"""What each stage adds to recall@10, and what it costs, through HTTP.

Usage: python benchmarks/ablation.py DATA... [--plot FILE]
"""

import argparse
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.conversations import read_conversations
from benchmarks.harness import add_store_option, load, serving
from benchmarks.recall import measure
from benchmarks.reporting import print_heading, print_row


def _without(*stages: str) -> dict[str, object]:
    return {"options": {"weights": [{"stage": stage, "weight": 0} for stage in stages]}}


_VARIANTS: dict[str, Mapping[str, object]] = {
    "default": {},
    "no entities, facts or associations": _without("ENTITIES", "FACTS", "ASSOCIATIONS"),
    "no conversation": _without("CONVERSATION"),
    "no dates": _without("DATES"),
    "no second hop or priors": _without("SECOND_HOP", "PRIORS"),
    "keyword": {"options": {"mode": "KEYWORD"}},
    "vector": {"options": {"mode": "VECTOR"}},
    "3 hops": {"options": {"hops": 3}},
    "diversity 0.2": {"options": {"diversity": 0.2}},
    "THOROUGH": {"effort": "THOROUGH"},
}
_PLOTTED = ("default", "no conversation", "keyword", "vector", "3 hops", "THOROUGH")


def plot(points: Mapping[str, tuple[float, float]], title: str, path: Path) -> None:
    figure = Figure(figsize=(6.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name in points.keys() & _PLOTTED:
        axes.plot(*points[name], "o", color="tab:blue")
        axes.annotate(name, points[name], xytext=(6, -3), textcoords="offset points")
    axes.set(xscale="log", xlabel="median ms through HTTP", ylabel="recall@10", title=title)
    axes.margins(x=0.2, y=0.1)
    axes.set_xticks([20, 50, 100, 200, 500, 1000], ["20", "50", "100", "200", "500", "1000"])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--plot", type=Path, help="a PNG file to write, of the first set")
    parser.add_argument("--only", choices=_VARIANTS, action="append", help="default: all")
    add_store_option(parser)
    arguments = parser.parse_args()
    files, points = [read_conversations(path) for path in arguments.data], {}
    print_heading("Variant", *(path.stem for path in arguments.data), "Multi-hop", "p50 ms")
    with serving(arguments.store) as api:
        load(api, [conversation for each in files for conversation in each])
        for name in arguments.only or _VARIANTS:
            results = [measure(api, each, **_VARIANTS[name]) for each in files]
            recalls = [np.mean(each["all"], axis=0)[0] for each in results]
            hard = np.mean(results[0].get("multi-hop", [(np.nan,)]), axis=0)[0]
            points[name] = np.median(results[0]["all"], axis=0)[2], recalls[0]
            figures = (f"{each:.3f}" for each in (*recalls, hard))
            print_row(name, *figures, f"{points[name][0]:.0f}")
    if arguments.plot:
        plot(points, arguments.data[0].stem, arguments.plot)


if __name__ == "__main__":
    main()
