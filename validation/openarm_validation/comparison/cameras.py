"""Cameras, by name: the body that carries each, its pose, its field of view and its image."""

import math

from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.model.drives import close
from openarm_validation.text.wording import against, listed


def compare_cameras(context: Context) -> None:
    (in_a, in_b), settings = context.sides, context.settings
    mine = {name.removeprefix(settings.prefix_a): camera for name, camera in context.a.cameras.items()}
    theirs = {name.removeprefix(settings.prefix_b): camera for name, camera in context.b.cameras.items()}
    for side, own, other in (("A", mine, theirs), ("B", theirs, mine)):
        if alone := [camera.name for name, camera in own.items() if name not in other]:
            context.unmatched.append(f"cameras only in {side}: {listed(alone, len(alone))}")
    for a, b in ((camera, theirs[name]) for name, camera in mine.items() if name in theirs):
        if in_a.mover[a.link] != in_b.mover[b.link]:
            parts = [f"is on {a.link} against {b.link}"]
        else:
            X_a, X_b = (context.in_a_world(side, each.link) @ each.X_LC for side, each in ((in_a, a), (in_b, b)))
            parts = [context.gap(X_a, X_b, 2.0)[0]]
        if not close(a.fovy, b.fovy, 2 * context.tolerance):
            angles = against(math.degrees(a.fovy), math.degrees(b.fovy), "degrees")
            parts.append(f"has a vertical field of view of {angles}")
        if a.resolution and b.resolution and a.resolution != b.resolution:
            parts.append(f"has {' against '.join(f'{w} × {h}' for w, h in (a.resolution, b.resolution))} pixels")
        if any(parts):
            context.cause("camera", a.name, f"camera {' and '.join(filter(None, parts))}", AT_THE_LIMIT)
