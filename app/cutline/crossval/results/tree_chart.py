"""A classification tree, drawn from the top down with only as many branches as can be read."""

import heapq
import textwrap
from collections.abc import Sequence
from itertools import pairwise

from cutline.charts.chart import Axis, Chart, Layer, Segments, Text, series
from cutline.crossval.learners.explanation import TreeNode
from cutline.text import formats

Places = dict[int, tuple[float, float]]
_MOST_ENDS, _DEEPEST = 9, 5
_KEY = "with each leaf’s prediction and the share of its training cases that it gets right"
_PAGE_WIDTH, _STEP_DOWN = 95, 0.75  # characters, levels
_BRANCHES = "ABCDEFGH"
_LINE, _LINES, _CLASS_NAME = 21, 3, 14  # characters, lines, characters


def _places(nodes: Sequence[TreeNode], root: int) -> Places:
    """Where each node that is drawn goes. The branches with most cases are opened first."""
    opened: set[int] = set()
    queue = [(0, 0, root)]
    while queue and len(opened) + 1 < _MOST_ENDS:
        _, depth, index = heapq.heappop(queue)
        if nodes[index].question and depth < _DEEPEST:
            opened.add(index)
            for child in (nodes[index].yes, nodes[index].no):
                heapq.heappush(queue, (-sum(nodes[child].counts), depth + 1, child))
    found: Places = {}

    def place(index: int, depth: int) -> float:
        if index in opened:
            x = (place(nodes[index].yes, depth + 1) + place(nodes[index].no, depth + 1)) / 2
        else:
            x = len(found.keys() - opened) + 0.5
        found[index] = x, -depth
        return x

    place(root, 0)
    return found


def tree_charts(nodes: Sequence[TreeNode], classes: Sequence[str], calls: Sequence[int]) -> tuple[Chart, ...]:
    """The top of the tree, then the first few branches that did not fit. `calls` is each node's predicted class."""
    roots, layouts = [0], []
    for root in roots:
        layouts.append(at := _places(nodes, root))
        closed = [index for index in at if nodes[index].question and nodes[index].yes not in at]
        roots += closed[: len(_BRANCHES) + 1 - len(roots)]
    names = {root: f"Branch {letter}" for root, letter in zip(roots[1:], _BRANCHES, strict=False)}
    whole = "The top of the tree" if names else "The tree"
    return tuple(
        _chart(names.get(root, whole), nodes, classes, calls, at, names)
        for root, at in zip(roots, layouts, strict=True)
    )


def _chart(
    title: str,
    nodes: Sequence[TreeNode],
    classes: Sequence[str],
    calls: Sequence[int],
    at: Places,
    names: dict[int, str],
) -> Chart:
    layers: list[Layer] = []
    ends = sorted((index for index in at if nodes[index].yes not in at), key=at.__getitem__)
    if len(ends) * max(11, min(max(map(len, classes)), _CLASS_NAME) + 2) > _PAGE_WIDTH:
        for left, right in pairwise(ends):  # neighbours would touch on a printed page, so they take turns
            if abs(at[left][1] - at[right][1]) < _STEP_DOWN / 1.2:
                at[right] = at[right][0], at[left][1] - _STEP_DOWN
    for index, (x, y) in at.items():
        node = nodes[index]
        if node.yes in at:
            for child, answer in ((node.yes, "yes"), (node.no, "no")):
                to, end = at[child]
                layers.append(
                    Segments([x, x, to], [x, to, to], [y, y - 0.42, y - 0.42], [y - 0.42, y - 0.42, end], "muted")
                )
                layers.append(Text(to, y - 0.42, answer, "muted", (float(to < x), 0.5)))
            question = node.question.replace("≤ ", "≤\xa0") + "?"
            layers.append(Text(x, y, textwrap.fill(question, _LINE, max_lines=_LINES, placeholder="…?"), boxed=True))
            continue
        total = sum(node.counts)
        share = f"{formats.percent(node.counts[calls[index]] / total, 0)} of {formats.count(total)}"
        if node.question:
            more = formats.counted(_questions(nodes, index), "question")
            layers.append(Text(x, y, f"{names.get(index, 'Not drawn')}\n{more}", "muted", boxed=True))
        else:
            name = formats.shortened(classes[calls[index]], _CLASS_NAME)
            layers.append(Text(x, y, f"“{name}”\n{share}", series(calls[index])[0], boxed=True))
    margin, bottom = max(0, 4 - len(ends)) / 2, min(-2, *(y for _, y in at.values()))
    x_axis, y_axis = Axis("", (-margin, len(ends) + margin), ticks=()), Axis("", (bottom - 0.25, 0.3), ticks=())
    return Chart(title, x_axis, y_axis, tuple(layers), subtitle=_KEY, grid=False)


def _questions(nodes: Sequence[TreeNode], index: int) -> int:
    node = nodes[index]
    return 1 + _questions(nodes, node.yes) + _questions(nodes, node.no) if node.question else 0
