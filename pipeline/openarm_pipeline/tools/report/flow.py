"""The flow of mass from the weighings through the parts to the bodies, as a Sankey diagram."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len

from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.solve import on_scale
from openarm_pipeline.tools.report.markup import grams, node
from openarm_validation.text.xmlfile import Element

_WIDTH, _BAR, _TOP = 1160, 8, 30
_LEFT, _MIDDLE, _RIGHT = 210, 450, 950
_LABELS = 270  # the width of the gap in which the parts' names stand
_LINE, _LETTERS = 16, 12  # the height of a line of text, and its font size
_ROOM = (_LEFT - 10, _LABELS - 2 * _BAR - 10, _WIDTH - _RIGHT - _BAR - 10)  # for the labels of each column
_HEIGHT_FOR_EACH_PART, _MOST_HEIGHT = 14, 380  # the summed thickness of all ribbons
_NOISE = 1e-9


@dataclass(frozen=True)
class PartFlow:
    """In kg. `sources` is by the index of a weighing, with None for what was on no scale; both add up to `mass`."""

    name: str
    mass: float
    sources: Mapping[int | None, float]
    bodies: Mapping[str, float]


def part_flows(derivation: Derivation) -> list[PartFlow]:
    """Weighings may nest, so each piece is drawn from the lightest one that holds it."""
    rows = sorted(enumerate(derivation.weighings), key=lambda row: row[1].mass)
    scales = [(index, on_scale(weighing, derivation.priors)) for index, weighing in rows]
    flows = []
    for name, mass in derivation.allocation.masses.items():
        sources: dict[int | None, float] = {}
        drawn = 0.0
        for index, held in (*scales, (None, {name: 1.0})):
            if (more := held.get(name, 0.0) - drawn) > _NOISE:
                sources[index], drawn = more * mass, drawn + more
        bodies = {link: body.pieces[name].mass for link, body in derivation.bodies.items() if name in body.pieces}
        flows.append(PartFlow(name, mass, sources, bodies))
    return flows


def connected(flows: Iterable[PartFlow]) -> list[list[PartFlow]]:
    """Groups that share no weighing or body. Each gets its own scale, so that a pedestal does not dwarf a gripper.

    Bodies of one unweighed part each would make a diagram apiece, so they share the last.
    """
    groups: list[tuple[set[int | str | None], list[PartFlow]]] = []
    for flow in flows:
        ends, members = {*flow.sources, *flow.bodies} - {None}, [flow]
        for group in [group for group in groups if group[0] & ends]:
            groups.remove(group)
            ends, members = ends | group[0], group[1] + members
        groups.append((ends, members))
    lone = [members[0] for _, members in groups if len(members) == 1 and list(members[0].sources) == [None]]
    return [members for _, members in groups if members[0] not in lone] + [lone] * bool(lone)


@dataclass
class _Column:
    """The top of each bar, and how much of it ribbons have taken."""

    tops: dict[object, float]
    taken: dict[object, float] = field(default_factory=lambda: defaultdict(float))

    @staticmethod
    def spread(sizes: Mapping[object, float], slots: Mapping[object, float], height: float) -> "_Column":
        slack = (height - sum(slots.values())) / len(sizes)
        tops, y = {}, float(_TOP)
        for key, size in sizes.items():
            tops[key], y = y + (slots[key] + slack - size) / 2, y + slots[key] + slack
        return _Column(tops)

    def take(self, key: object, size: float) -> float:
        """The middle of the next ribbon."""
        self.taken[key] += size
        return self.tops[key] + self.taken[key] - size / 2


def _ribbon(x0: float, y0: float, x1: float, y1: float, size: float) -> Element:
    middle, half = (x0 + x1) / 2, max(size, 1) / 2
    top = f"M{x0},{y0 - half:.1f}C{middle},{y0 - half:.1f} {middle},{y1 - half:.1f} {x1},{y1 - half:.1f}"
    bottom = f"V{y1 + half:.1f}C{middle},{y1 + half:.1f} {middle},{y0 + half:.1f} {x0},{y0 + half:.1f}Z"
    return node("path", d=top + bottom)


def _bar(x: float, top: float, size: float) -> Element:
    return node("rect", x=x, y=top, width=_BAR, height=max(size, 1))


def _width(text: str) -> float:
    """At least that of a usual sans-serif font. The page cannot be asked, since it is drawn elsewhere."""
    ems = (1.05 if cell_len(c) > 1 or c in "MWmw@%" else 0.8 if c.isupper() else 0.64 for c in text)
    return _LETTERS * sum(ems)


def _wrapped(name: str, room: float) -> list[str]:
    """Broken after spaces and underscores, and within a word that no line would hold."""
    lines = [""]
    for word in re.findall(r"[^\s_]*[\s_]*", name):
        for piece in [word] if _width(word.rstrip()) <= room else word:
            lines += [""] * (_width(lines[-1] + piece.rstrip()) > room)
            lines[-1] += piece
    return lines


def _label(name: str, mass: float, before: float | None, room: float, remark: str = "") -> list[Element]:
    """Its lines."""
    step = 0.0 if before is None else mass - before
    figure, delta = f" {grams(mass)} g", f" {step * 1e3:+.3g}" * (abs(step) > _NOISE)
    *first, last = _wrapped(name, room)
    if _width(last + figure + delta) > room:
        first, last = [*first, last], ""
    ending = node("tspan", last, node("tspan", figure, class_="soft"), node("tspan", delta, class_="delta"))
    return [*(node("tspan", line) for line in first), ending, *[node("tspan", remark, class_="soft")] * bool(remark)]


def _source_label(source: object, mass: float, new: Derivation, old: Derivation | None) -> list[Element]:
    if not isinstance(source, int):
        return _label("On no scale", mass, None, _ROOM[0])
    row = new.weighings[source]
    before = next((each.mass for each in (old.weighings if old else ()) if each.name == row.name), None)
    rest = row.mass - new.allocation.residuals[source] - mass
    return _label(row.name, row.mass, before, _ROOM[0], f"less {grams(rest)} g in lighter rows" * (rest > _NOISE))


def _body_label(name: str, mass: float, new: Derivation, old: Derivation | None) -> list[Element]:
    earlier = old.bodies.get(name) if old else None
    before = sum(piece.mass for piece in earlier.pieces.values()) if earlier else None
    return _label(name, mass, before, _ROOM[2], "its stated inertial is used" * new.bodies[name].stated)


def _text(lines: list[Element], x: float, middle: float, anchor: str) -> Element:
    for index, line in enumerate(lines):
        line.attrib.update({"x": f"{x:g}", "y": f"{middle + 4 + _LINE * (index - (len(lines) - 1) / 2):.1f}"})
    return node("text", *lines, text_anchor=anchor)


def _totals(shares: Iterable[Mapping[str, float] | Mapping[int | None, float]]) -> dict[object, float]:
    totals: dict[object, float] = defaultdict(float)
    for share in shares:
        for key, mass in share.items():
            totals[key] += mass
    return totals


def flow_diagram(flows: Sequence[PartFlow], new: Derivation, old: Derivation | None) -> Element:
    order = {name: index for index, name in enumerate(new.bodies)}

    def place(flow: PartFlow) -> float:
        return sum(order[name] * mass for name, mass in flow.bodies.items()) / flow.mass

    def source_place(source: int | None) -> tuple[float, int]:
        fed = [flow for flow in flows if source in flow.sources]
        mean = sum(place(flow) * flow.mass for flow in fed) / sum(flow.mass for flow in fed)
        return round(mean, 6), -1 if source is None else source

    # Each source lies level with the bodies that it feeds, so that few ribbons cross.
    parts = sorted(flows, key=lambda flow: (source_place(next(iter(flow.sources))), round(place(flow), 6)))
    scale = min(_MOST_HEIGHT, _HEIGHT_FOR_EACH_PART * len(parts) + 20) / sum(flow.mass for flow in parts)
    sources, held = _totals(flow.sources for flow in parts), _totals(flow.bodies for flow in parts)
    bodies: dict[object, float] = {name: held[name] for name in order if name in held}
    masses: list[dict[object, float]] = [sources, {flow.name: flow.mass for flow in parts}, bodies]
    sizes = [{key: mass * scale for key, mass in column.items()} for column in masses]
    earlier = {flow.name: old.allocation.masses.get(flow.name, 0.0) if old else None for flow in parts}
    labels: list[dict[object, list[Element]]] = [
        {source: _source_label(source, mass, new, old) for source, mass in sources.items()},
        {flow.name: _label(flow.name, flow.mass, earlier[flow.name], _ROOM[1]) for flow in parts},
        {name: _body_label(str(name), mass, new, old) for name, mass in bodies.items()},
    ]
    slots = [
        {key: max(size + 4, _LINE * len(lines[key]) + gap) for key, size in column.items()}
        for column, lines, gap in zip(sizes, labels, (10, 0, 10), strict=True)
    ]
    height = max(sum(column.values()) for column in slots)
    left, middle, right = (_Column.spread(*column, height) for column in zip(sizes, slots, strict=True))

    titles = (("Weighings", _LEFT + _BAR, "end"), ("Parts", _MIDDLE, "start"), ("Bodies", _RIGHT, "start"))
    svg = node("svg", viewBox=f"0 0 {_WIDTH} {height + _TOP:.0f}", class_="flow", role="img", aria_label="Flow of mass")
    svg.extend(node("text", title, x=x, y=16, text_anchor=anchor, font_weight=600) for title, x, anchor in titles)
    for flow in parts:
        top, size = middle.tops[flow.name], flow.mass * scale
        group = node("g", node("title", f"{flow.name}: {grams(flow.mass)} g"), class_=new.origin(flow.name))
        arriving, leaving = _Column({flow.name: top}), _Column({flow.name: top})
        for source, mass in flow.sources.items():
            ends = left.take(source, mass * scale), arriving.take(flow.name, mass * scale)
            group.append(_ribbon(_LEFT + _BAR, ends[0], _MIDDLE, ends[1], mass * scale))
        for body, mass in flow.bodies.items():
            ends = leaving.take(flow.name, mass * scale), right.take(body, mass * scale)
            group.append(_ribbon(_MIDDLE + _LABELS, ends[0], _RIGHT, ends[1], mass * scale))
        group.append(_bar(_MIDDLE, top, size))
        group.append(node("rect", x=_MIDDLE, y=top, width=_LABELS, height=max(size, 1), class_="band"))
        group.append(_bar(_MIDDLE + _LABELS - _BAR, top, size))
        svg.append(group)
    svg.extend(_bar(_LEFT, left.tops[key], size) for key, size in sizes[0].items())
    svg.extend(_bar(_RIGHT, right.tops[key], size) for key, size in sizes[2].items())
    places = (left, _LEFT - 6, "end"), (middle, _MIDDLE + _BAR + 6, "start"), (right, _RIGHT + _BAR + 6, "start")
    for (column, x, anchor), own_sizes, lines in zip(places, sizes, labels, strict=True):
        svg.extend(_text(lines[key], x, column.tops[key] + size / 2, anchor) for key, size in own_sizes.items())
    return svg
