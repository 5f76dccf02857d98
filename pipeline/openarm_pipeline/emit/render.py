"""Every generated file of a description, as bytes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from openarm_pipeline.building.distance import Yardstick, measure_yardstick
from openarm_pipeline.building.publish import Folders
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.emit import layout
from openarm_pipeline.emit.manifest import manifest_file
from openarm_pipeline.emit.mjcf.robot import mjcf_file, scene_file
from openarm_pipeline.emit.obj import MESH_FOLDER, mesh_name, obj_file
from openarm_pipeline.emit.readme import readme_file
from openarm_pipeline.emit.ros import ros_files
from openarm_pipeline.emit.urdf import srdf_file, urdf_file
from openarm_pipeline.model.closed_loop import ExactGripper
from openarm_pipeline.model.excludes import with_excludes
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.robots import make_variants
from openarm_pipeline.model.shapes import ShapeMaker
from openarm_pipeline.model.variants import Variant, assemble


@dataclass(frozen=True)
class Outputs:
    variants: Mapping[str, Variant]
    yardstick: Yardstick | None
    folders: Folders
    """By each folder's path below the output directory, then by each file's path in it."""


def _exact_robots(
    derivation: Derivation, shapes: ShapeMaker, variants: Mapping[str, Variant]
) -> list[tuple[Robot, tuple[Path, ...]]]:
    """The gripper alone, then each variant that asks for it, with their hand-written MJCF."""
    exact = ExactGripper.from_derivation(derivation, shapes)
    chains = [chain for variant in variants.values() for chain in variant.chains.values()]
    handed = [chain for chain in chains if exact and any(link.name == exact.mechanism.hand for link in chain.links)]
    if exact is None or not handed:
        return []
    robots: list[tuple[Robot, tuple[Path, ...]]] = [(exact.alone(layout.EXACT_GRIPPER, handed[0]), ())]
    for name, variant in variants.items():
        if variant.spec.exact_gripper:
            closed = {label: exact.put_into(chain) for label, chain in variant.chains.items()}
            robot = assemble(derivation.description, name, variant.spec, closed).robot
            robots.append((replace(robot, name=layout.exact_variant(name)), variant.spec.extra_mjcf))
    return robots


def _mesh_files(robots: Iterable[Robot], meshes: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{MESH_FOLDER}/{mesh_name(file)}": meshes[mesh_name(file)] for robot in robots for file in robot.meshes}


def render(derivation: Derivation, vendor_meshes: Path | None = None) -> Outputs:
    d = derivation.description
    shapes = ShapeMaker(derivation, vendor_meshes)
    variants = make_variants(derivation, {link: shapes.link_shapes(link) for link in d.links})
    exact = _exact_robots(derivation, shapes, variants)
    robots = [variant.robot for variant in variants.values()] + [robot for robot, _ in exact]
    taken = [layout.SCENE]
    for name in (layout.mjcf_name(robot.name).lower() for robot in robots):
        if name in taken:
            raise d.error(("variants",), f"two files would be called {name}; rename the variant")
        taken.append(name)
    meshes = {name: obj_file(file) for name, file in {mesh_name(f): f for r in robots for f in r.meshes}.items()}
    variants = {name: replace(v, robot=with_excludes(v.robot, d, meshes)) for name, v in variants.items()}
    yardstick = measure_yardstick(derivation, variants)

    mjcf = _mesh_files(robots, meshes)
    urdf = _mesh_files((variant.robot for variant in variants.values()), meshes) | ros_files(d, variants)
    for name, variant in variants.items():
        mjcf[layout.mjcf_name(name)] = mjcf_file(variant.robot, d, variant.spec.extra_mjcf)
        urdf[layout.urdf_name(name)] = urdf_file(variant.robot, d, variant.spec.extra_urdf)
        urdf[layout.srdf_name(name)] = srdf_file(variant.robot)
    for robot, extras in exact:
        mjcf[layout.mjcf_name(robot.name)] = mjcf_file(with_excludes(robot, d, meshes), d, extras)
    mjcf[layout.SCENE] = scene_file(variants[d.scene_variant].robot, layout.mjcf_name(d.scene_variant))
    mjcf[layout.MANIFEST] = manifest_file(derivation, variants, exact[0][0] if exact else None)
    mjcf[layout.README] = readme_file(derivation, variants, yardstick, bool(exact))
    return Outputs(variants, yardstick, {layout.mjcf_folder(d): mjcf, layout.urdf_folder(d): urdf})
