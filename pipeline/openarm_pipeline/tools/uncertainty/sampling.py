"""Draw physically valid inertials from the data file alone, for domain randomization.

A draw gives every component another mass above zero and leaves its shape alone. Each body is then a sum of real
bodies, so it is real too: no tensor needs repair, and mass, COM and tensor vary together as they would on the robot.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import TypeAdapter, ValidationError

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, SpatialInertia
from openarm_pipeline.tools.pieces import COLUMNS, ROWS, tensor_from_six
from openarm_pipeline.tools.uncertainty.values import Component, Composition, Piece, Uncertainty
from openarm_validation.text.json_output import to_json

MOST_SAMPLES = 1_000_000

_MOST_ROUNDS = 60  # where half of all draws are kept, this many leave none of a million over


@dataclass(frozen=True)
class _Data:
    """The part of the file that the sampler needs."""

    format: Literal[1]
    lumps: tuple[Component, ...]
    bodies: tuple[Composition, ...]


@dataclass(frozen=True, eq=False)
class InertialSamples:
    """By each body's name in the models, with the draw as first index. In SI and in the body's frame."""

    mass: Mapping[str, Array]
    com: Mapping[str, Array]
    tensor: Mapping[str, Array]
    """(count, 3, 3), about the COM."""
    redrawn: int
    """How many draws were replaced because they gave a part a mass at or below zero."""

    def as_json(self) -> str:
        """Tensors have the order of MJCF's `fullinertia`: xx, yy, zz, xy, xz, yz."""
        bodies = {
            name: {
                "mass": mass.tolist(),
                "com": self.com[name].tolist(),
                "tensor": self.tensor[name][:, ROWS, COLUMNS].tolist(),
            }
            for name, mass in self.mass.items()
        }
        return to_json({"redrawn": self.redrawn, "bodies": bodies})


def _inertia(piece: Piece) -> SpatialInertia:
    return SpatialInertia(piece.mass, np.array(piece.com), tensor_from_six(piece.tensor))


def _thickened(piece: SpatialInertia) -> SpatialInertia:
    """With a nanometre's radius of gyration more, since a point or a line is a sound piece of a body."""
    slack = max(1e-18 * piece.mass, 1e-10 * np.trace(piece.tensor))
    return SpatialInertia(piece.mass, piece.com, piece.tensor + slack * np.eye(3))


def _fault(data: _Data) -> str | None:
    if len({len(component.sensitivities) for component in data.lumps}) > 1:
        return "the components' lists of sensitivities differ in length"
    for component in data.lumps:
        if not (np.isfinite([component.mass, *component.sensitivities]).all() and component.mass > 0):
            return f"the component {component.name!r} needs finite figures and a mass above zero"
    for body in data.bodies:
        if not body.pieces or not all(0 <= piece.lump < len(data.lumps) for piece in body.pieces):
            return f"the body {body.name!r} needs pieces, each of one of the {len(data.lumps)} components"
        for piece in body.pieces:
            if not (np.isfinite([piece.mass, *piece.com, *piece.tensor]).all() and piece.mass > 0):
                return f"a piece of {body.name!r} is impossible: it needs finite figures and a mass above zero"
            if reason := _thickened(_inertia(piece)).impossibility():
                return f"a piece of {body.name!r} is impossible: {reason}"
    return None


def _read(path: Path) -> _Data:
    hint = "`openarm-models uncertainty --json` prints such a file"
    try:
        content = path.read_bytes()
        # PowerShell's `>` writes UTF-16.
        data = TypeAdapter(_Data).validate_json(content.decode(json.detect_encoding(content), "replace"))
    except OSError as error:
        raise InputError(f"{error.strerror}; {hint}", file=path) from None
    except ValidationError as error:
        first = error.errors()[0]
        where = f" {'.'.join(map(str, first['loc']))}:" if first["loc"] else ""
        raise InputError(f"{path}:{where} {first['msg']}; {hint}") from None
    if fault := _fault(data):
        raise InputError(fault, file=path)
    return data


def _factors(components: tuple[Component, ...], count: int, seed: int | None, spread: float) -> tuple[Array, int]:
    """(count, components): each component's mass over its nominal one; and the number of draws that were replaced."""
    relative = spread * np.array(
        [np.divide(component.sensitivities, component.mass) for component in components], ndmin=2
    )
    random = np.random.default_rng(seed)
    factors, waiting, redrawn = np.zeros((count, len(relative))), np.arange(count), 0
    for _ in range(_MOST_ROUNDS):
        factors[waiting] = 1 + random.standard_normal((len(waiting), relative.shape[1])) @ relative.T
        waiting = waiting[(factors[waiting] <= 0).any(axis=1)]
        redrawn += len(waiting)
        if not len(waiting):
            return factors, redrawn
    widths = np.linalg.norm(relative, axis=1)
    raise InputError(
        f"nearly every draw has a mass at or below zero: {components[int(widths.argmax())].name} varies by "
        f"{widths.max():.3g} times its own. Choose a smaller spread"
    )


def _compose(body: Composition, factors: Array) -> tuple[Array, Array, Array]:
    pieces = [_inertia(piece) for piece in body.pieces]
    own = factors[:, [piece.lump for piece in body.pieces]]
    # Summing about the nominal COM keeps the digits of a small body far from its frame.
    centre = SpatialInertia.from_sum(pieces).com
    mass = own @ [piece.mass for piece in pieces]
    d = own @ np.array([piece.mass * (piece.com - centre) for piece in pieces]) / mass[:, None]
    tensor = np.tensordot(own, [piece.tensor_about(centre) for piece in pieces], axes=1)
    tensor -= mass[:, None, None] * (np.sum(d * d, axis=1)[:, None, None] * np.eye(3) - d[:, :, None] * d[:, None])
    for row, column in (TENSOR_KEYS[key] for key in body.zeroed):
        tensor[:, row, column] = tensor[:, column, row] = 0
    return mass, centre + d, tensor


def sample_inertials(
    data: str | PathLike[str] | Uncertainty, count: int = 1, *, seed: int | None = None, spread: float = 1.0
) -> InertialSamples:
    """Draw `count` robots from a data file, or from the result of `uncertainty`.

    `spread` multiplies every uncertainty; at 0 each draw is the model itself. Without a `seed` every call differs.
    """
    if not 1 <= count <= MOST_SAMPLES:
        raise InputError(f"the number of samples must be from 1 to {MOST_SAMPLES}, not {count}")
    if not 0 <= spread < math.inf:
        raise InputError(f"the spread must be zero or more, not {spread}")
    if seed is not None and seed < 0:
        raise InputError(f"the seed must be zero or more, not {seed}")
    read = data if isinstance(data, Uncertainty) else _read(Path(data))
    factors, redrawn = _factors(read.lumps, count, seed, spread)
    bodies = {body.name: _compose(body, factors) for body in read.bodies}
    mass, com, tensor = ({name: body[index] for name, body in bodies.items()} for index in range(3))
    return InertialSamples(mass, com, tensor, redrawn)
