"""Made-up arms as STEP assemblies, with each kind of motor that builders use. Shapes are in millimetres.

A motor's output is along its +Z, with its face at z = 0. On it lies a beam, whose end holds the next motor.
"""

import math
from dataclasses import dataclass, field

from OCP.BRepAlgoAPI import BRepAlgoAPI_Fuse

from openarm_pipeline.base.spatial import Pose
from support.step_assembly import StepAssembly
from support.step_shapes import box, cut, cylinder, save
from support.step_text import at


def rod(diameter, low, high, x=0, y=0):
    return cylinder((x, y, low), (0, 0, 1), diameter, high - low)


def circle(diameter, count, phase=0.0):
    angles = (phase + 2 * math.pi * index / count for index in range(count))
    return [(diameter / 2 * math.cos(angle), diameter / 2 * math.sin(angle)) for angle in angles]


def drilled(shape, holes, low, high, diameter=3):
    return cut(shape, *(rod(diameter, low, high, x, y) for x, y in holes))


def fused(a, b):
    return BRepAlgoAPI_Fuse(a, b).Shape()


@dataclass(frozen=True)
class Kind:
    pieces: dict
    seat: float
    """Where the holder's plate begins; it is 4 mm thick."""
    seat_holes: list = field(default_factory=list)
    opening: float = 0
    output_holes: list = field(default_factory=list)
    shaft: float = 0
    gap: float = 0


def _servo():
    corners, horn = [(x, y) for x in (-26, 6) for y in (-8, 8)], circle(14, 4)
    pieces = {
        "case": drilled(box((-30, -12, -34), (10, 12, -9)), corners, -34, -28),
        "lid": box((-30, -12, -9), (10, 12, -3)),
        "horn": drilled(rod(20, -3, 0), horn, -3, 0),
    }
    return Kind(pieces, -38, corners, output_holes=horn)


def _pancake():
    output, rear = circle(27, 6), circle(38, 4, 0.4)
    body = drilled(drilled(fused(rod(56, -40, -1), rod(35, -1, 0)), output, -5, 0), rear, -40, -35)
    return Kind({"": body}, -44, rear, output_holes=output)


def _flanged():
    """Held by its front, so that holder and beam meet it on one side."""
    output, front = circle(20, 3), circle(48, 6)
    body = drilled(drilled(fused(rod(56, -40, -5), rod(28, -5, 0)), output, -5, 0), front, -11, -5)
    return Kind({"": body}, -5, front, 30, output)


def _stepper():
    square = circle(31 * math.sqrt(2), 4, math.pi / 4)
    body = fused(fused(box((-21, -21, -48), (21, 21, -8)), rod(22, -8, -6)), rod(5, -6, 8))
    return Kind({"": drilled(body, square, -13, -8)}, -8, square, 22, shaft=5)


KINDS = {
    "servo": _servo,
    "pancake": _pancake,
    "flanged": _flanged,
    "stepper": _stepper,
    "plain": lambda: Kind({"": rod(30, -40, 0)}, -44),
    "block": lambda: Kind({"": box((-12, -12, -40), (12, 12, 0))}, -44, gap=1),
}


@dataclass(frozen=True)
class Stage:
    kind: str
    angle: float = 0
    screws: bool = False
    adapter: bool = False
    """A disc between the output and the beam."""
    miss: float = 0
    """How far, in metres, the beam is off the motor's axis."""


@dataclass(frozen=True)
class DrawnArm:
    file: object
    axes: list
    """A frame for each joint, whose Z is its axis."""
    links: dict
    """Each part's link, counted from the base."""


def draw_arm(folder, stages, X_FB=None, names=("foot", "holder", "beam")):
    """`X_FB` is where the arm stands in the file."""
    assembly, links, axes, files = StepAssembly("arm"), {}, [], {}
    folder.mkdir(parents=True, exist_ok=True)

    def add(path, shape, pose, link, key=None):
        if (key or path) not in files:
            files[key or path] = save(shape, folder / f"piece{len(files)}.step")
        assembly.add(path, files[key or path], pose)
        links[f"arm/{path}"] = link

    screw = fused(rod(3, -7, 0), rod(5, 0, 2.5))
    seat = X_FB or Pose()  # the frame of the holder's underside
    add(names[0], box((-70, -60, -8), (70, 60, 0)), seat, 0)
    for index, stage in enumerate(stages):
        kind, number = KINDS[stage.kind](), index + 1
        if index == 0 and kind.opening:  # room for the motor below its holder
            add("post", box((30, -30, 0), (38, 30, 50)), seat, 0)
            seat = seat @ at(0, 0, 0.046)
        X_FM = seat @ at(0, 0, -kind.seat * 1e-3)
        holder = drilled(box((-32, -30, kind.seat), (30, 30, kind.seat + 4)), kind.seat_holes, -99, 99, 3.2)
        add(f"{names[1]}{number}", cut(holder, rod(kind.opening, -99, 99)) if kind.opening else holder, X_FM, index)
        for piece, shape in kind.pieces.items():
            add(f"drive_{stage.kind}:{number}/{piece}".rstrip("/"), shape, X_FM, index, (stage.kind, piece))
        axes.append(X_FM)

        X_FO = X_FM @ at(rpy=(0, 0, stage.angle)) @ at(stage.miss, 0, kind.gap * 1e-3)
        lower = rod(2 * max([9, *(math.hypot(*hole) + 3 for hole in kind.output_holes)]), 0, 4)
        beam = box((-17, -17, 0), (90, 17, 4))
        lower, beam = (
            drilled(shape, [(0, 0)], 0, 4, kind.shaft) if kind.shaft else drilled(shape, kind.output_holes, 0, 4, 3.2)
            for shape in (lower, beam)
        )
        if stage.screws:
            for n, (x, y) in enumerate(kind.output_holes):
                add(
                    f"M3x7:{number}{n}",
                    screw,
                    X_FO @ at(x * 1e-3, y * 1e-3, 0.004 + 0.004 * stage.adapter),
                    number,
                    "M3",
                )
            for n, (x, y) in enumerate(kind.seat_holes):
                head = at(0, 0, 0.004) if kind.opening else at(rpy=(math.pi, 0, 0))
                if index or kind.opening:
                    add(
                        f"M3x7:{number}{n}0", screw, X_FM @ at(x * 1e-3, y * 1e-3, kind.seat * 1e-3) @ head, index, "M3"
                    )
        if stage.adapter:
            add(f"adapter{number}", lower, X_FO, number)
            X_FO = X_FO @ at(0, 0, 0.004)
        add(f"{names[2]}{number}", beam, X_FO, number)
        seat = X_FO @ at(0.086, 0, 0.034, rpy=(0, math.pi / 2, 0))
    assembly.save(folder / "arm.step")
    return DrawnArm(folder / "arm.step", axes, links)


def draw_forked_arm(folder, twin):
    """A lever of two cheeks on a level axis. The far cheek rests on a bearing or, with `twin`, on a second motor.

    Only the motor is bolted, and the bearing's faces are larger than those that hold the lever together.
    """
    folder.mkdir(parents=True, exist_ok=True)
    assembly, links, kind = StepAssembly("arm"), {}, KINDS["pancake"]()
    X_FM = at(0, 0, 0.1, rpy=(0, math.pi / 2, 0))  # the motor's X points down
    X_FN = X_FM @ at(0, 0, -0.084, rpy=(math.pi, 0, 0))  # the far side

    def add(name, shape, pose, link):
        file = folder / f"{name.partition(':')[0]}.step"
        assembly.add(name, file if file.exists() else save(shape, file), pose)
        links.update({} if link is None else {f"arm/{name}": link})

    cheek = box((-120, -30, 0), (30, 30, 4))
    add("floor", box((-90, -60, -8), (30, 60, 0)), Pose(), 0)
    add("wall", drilled(box((-30, -30, -44), (100, 30, -40)), kind.seat_holes, -50, 0), X_FM, 0)
    add("drive:1", kind.pieces[""], X_FM, 0)
    add("cheek:1", drilled(cheek, kind.output_holes, 0, 4), X_FM, 1)
    add("tie", box((-120, -4, -84), (-112, 4, 0)), X_FM, 1)
    if twin:
        add("drive:2", None, X_FN, 0)
        add("cheek:2", None, X_FN, 1)
    else:
        add("stub", fused(rod(40, -40, -1), rod(30, -1, 4)), X_FN, 0)
        add("bearing", cut(rod(47, 0, 4), rod(30, 0, 4)), X_FN, None)
        add("far_cheek", cut(cheek, rod(47, 0, 4)), X_FN, 1)
    return DrawnArm(assembly.save(folder / "arm.step"), [X_FM], links)
