"""The flow of mass from the weighings through the parts to the bodies, as a Sankey diagram."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.solve import on_scale
from openarm_pipeline.tools.report.markup import grams, node
from openarm_validation.text.xmlfile import Element

_WIDTH, _BAR, _TOP = 1160, 8, 30
_LEFT, _MIDDLE, _RIGHT = 210, 450, 950
_LABELS = 270  # the width of the gap in which the parts' names stand
_ROW, _TALL_ROW = 16, 38  # room for one line of text, and for two
_HEIGHT_FOR_EACH_PART, _MOST_HEIGHT = 14, 380  # the summed thickness of all ribbons
_MOST_LETTERS = 28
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
    def spread(sizes: Mapping[object, float], row: float, height: float) -> "_Column":
        slack = (height - _height(sizes.values(), row)) / len(sizes)
        tops, y = {}, float(_TOP)
        for key, size in sizes.items():
            slot = _height([size], row) + slack
            tops[key], y = y + (slot - size) / 2, y + slot
        return _Column(tops)

    def take(self, key: object, size: float) -> float:
        """The middle of the next ribbon."""
        self.taken[key] += size
        return self.tops[key] + self.taken[key] - size / 2


def _height(sizes: Iterable[float], row: float) -> float:
    return sum(max(size + 4, row) for size in sizes)


def _ribbon(x0: float, y0: float, x1: float, y1: float, size: float) -> Element:
    middle, half = (x0 + x1) / 2, max(size, 1) / 2
    top = f"M{x0},{y0 - half:.1f}C{middle},{y0 - half:.1f} {middle},{y1 - half:.1f} {x1},{y1 - half:.1f}"
    bottom = f"V{y1 + half:.1f}C{middle},{y1 + half:.1f} {middle},{y0 + half:.1f} {x0},{y0 + half:.1f}Z"
    return node("path", d=top + bottom)


def _bar(x: float, top: float, size: float) -> Element:
    return node("rect", x=x, y=top, width=_BAR, height=max(size, 1))


def _label(name: str, mass: float | None, before: float | None, x: float, y: float, anchor: str = "start") -> Element:
    short = name if len(name) <= _MOST_LETTERS else name[: _MOST_LETTERS - 1] + "…"
    figure = None if mass is None else node("tspan", f" {grams(mass)} g", class_="soft")
    step = 0.0 if mass is None or before is None else mass - before
    delta = node("tspan", f" {step * 1e3:+.3g}", class_="delta") if abs(step) > _NOISE else None
    return node("text", short, figure, delta, node("title", name), x=x, y=y + 4, text_anchor=anchor)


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
    columns = list(zip(sizes, (_TALL_ROW, _ROW, _TALL_ROW), strict=True))
    height = max(_height(column.values(), row) for column, row in columns)
    left, middle, right = (_Column.spread(column, row, height) for column, row in columns)

    titles = (("Weighings", _LEFT + _BAR, "end"), ("Parts", _MIDDLE, "start"), ("Bodies", _RIGHT, "start"))
    svg = node("svg", viewBox=f"0 0 {_WIDTH} {height + _TOP:.0f}", class_="flow", role="img", aria_label="Flow of mass")
    svg.extend(node("text", title, x=x, y=16, text_anchor=anchor, font_weight=600) for title, x, anchor in titles)
    labels = []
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
        before = old.allocation.masses.get(flow.name, 0.0) if old else None
        labels.append(_label(flow.name, flow.mass, before, _MIDDLE + _BAR + 6, top + size / 2))
    svg.extend(labels)
    svg.extend(_source_labels(sources, left, scale, new, old))
    svg.extend(_body_labels(bodies, right, scale, new, old))
    return svg


def _source_labels(
    sources: Mapping[object, float], column: _Column, scale: float, new: Derivation, old: Derivation | None
) -> Iterable[Element]:
    before = {weighing.name: weighing.mass for weighing in old.weighings} if old else {}
    for source, mass in sources.items():
        yield _bar(_LEFT, column.tops[source], mass * scale)
        x, y = _LEFT - 6, column.tops[source] + mass * scale / 2
        if not isinstance(source, int):
            yield _label("On no scale", mass, None, x, y, "end")
            continue
        row = new.weighings[source]
        rest = row.mass - new.allocation.residuals[source] - mass
        yield _label(row.name, row.mass, before.get(row.name), x, y - 7 * (rest > _NOISE), "end")
        if rest > _NOISE:
            yield node("text", f"less {grams(rest)} g in lighter rows", x=x, y=y + 12, text_anchor="end", class_="soft")


def _body_labels(
    bodies: Mapping[object, float], column: _Column, scale: float, new: Derivation, old: Derivation | None
) -> Iterable[Element]:
    for key, mass in bodies.items():
        name, x, y = str(key), _RIGHT + _BAR + 6, column.tops[key] + mass * scale / 2
        earlier = old.bodies.get(name) if old else None
        before = sum(piece.mass for piece in earlier.pieces.values()) if earlier else None
        yield _bar(_RIGHT, column.tops[key], mass * scale)
        yield _label(name, mass, before, x, y - 7 * new.bodies[name].stated)
        if new.bodies[name].stated:
            yield node("text", "a stated inertial is used instead", x=x, y=y + 12, class_="soft")
