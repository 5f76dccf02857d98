"""The description as a whole."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PrivateAttr

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.layout import FORMATS
from openarm_pipeline.description import fields as f
from openarm_pipeline.description.contacts import ContactSpec
from openarm_pipeline.description.fields import Block, Posed
from openarm_pipeline.description.gripper import GripperSpec
from openarm_pipeline.description.links import JointSpec, LinkSpec, Mimic, Motor
from openarm_pipeline.description.mjx import Mjx
from openarm_pipeline.description.parts import CadFile, Material, MeshMass, PartSpec
from openarm_pipeline.description.ros import RosSpec
from openarm_pipeline.description.units import Figure
from openarm_pipeline.description.variants import MirrorSpec, Mount, VariantSpec
from openarm_pipeline.description.yaml_file import Key, Line, error_at

FORMAT = 1


class Simulation(Block):
    timestep: f.Duration = Figure(0.001)
    pad_friction: Annotated[f.Number, f.Positive] = f.ONE
    pad_torsion: f.Size = Figure(0.01)
    """Torsional friction: the largest torque about the normal, over the normal force."""


class Licence(Block):
    text: Path
    """Copied into each generated folder as `LICENSE`."""
    notice: Path | None = None
    """Copied as `NOTICE`."""


class PayloadSpec(Block):
    """The maker's figures, which the payload trial sets beside its own."""

    rated: f.Mass
    peak: f.Mass
    includes_end_effector: bool = False


class DistanceLimits(Block):
    mass: f.Mass | None = None
    """This and the next two hold for each link."""
    com: f.Size | None = None
    tensor: Annotated[f.Number, f.Positive] | None = None
    """Relative, by the Frobenius norm: 0.05 is 5 %."""
    torque: Annotated[f.Effort, f.Positive] | None = None
    """Of gravity, at any turning joint."""


class VendorMesh(Posed):
    file: str
    """Below the set's `folder`."""
    scale: tuple[f.Number, f.Number, f.Number] = (f.ONE, f.ONE, f.ONE)
    material: f.Name | None = None


class VendorMeshes(Block):
    """Somebody else's visual meshes, which replace the listed links' looks once `folder` is set."""

    folder: Path | None = None
    unit: f.LengthUnit
    links: dict[f.Name, tuple[VendorMesh, ...]]


class Description(Block):
    """A robot: only what somebody measured, looked up or chose."""

    format: Literal[1]
    extends: str | None = None
    """A description to start from: a path, or `packaged:NAME`. Mappings merge, lists replace, `null` removes."""
    name: f.FileName
    """The name of the output folders."""
    about: str | None = None
    """A paragraph for the generated README."""
    license: Licence | None = None
    yardstick: Path | None = None
    """A description to compare each build with. It is never an input of the models."""
    yardstick_limits: DistanceLimits | None = None
    """A build that lies further from the `yardstick` fails."""
    weighings: Path | None = None
    """A CSV or XLSX sheet."""
    cad: dict[f.Name, CadFile] = {}
    materials: dict[f.Name, Material] = {}
    parts: dict[f.Name, PartSpec] = {}
    meshes: dict[f.Name, MeshMass] = {}
    """For links with `mass_from`: by a pattern of a mesh's name, or of LINK/NAME. The first that matches counts."""
    motors: dict[f.Name, Motor] = {}
    links: dict[f.Name, LinkSpec] = Field(min_length=1)
    gripper: GripperSpec | None = None
    mirror: MirrorSpec | None = None
    exclude: tuple[tuple[f.Name, f.Name], ...] = ()
    """Pairs of links of one chain that never collide."""
    collide: tuple[tuple[f.Name, f.Name], ...] = ()
    """Pairs of links of one chain that get no automatic exclude."""
    contacts: dict[f.Name, ContactSpec] = {}
    """Contact settings, which collision shapes name."""
    variants: dict[f.FileName, VariantSpec] = {}
    """By file name. Without any, the one chain is the robot."""
    scene: f.FileName | None = None
    """The variant in `scene.xml`; by default the first."""
    world: f.Name | None = None
    """A massless root link for the URDF. A variant whose chain does not start at the origin needs one."""
    control: Literal["position", "torque"] = "position"
    """The kind of the arm's actuators in the MJCF."""
    simulation: Simulation = Simulation.model_construct()
    mjx: Mjx = None
    """`true` also writes each variant for MJX, as `<variant>_mjx.xml`, with few and simple collision shapes."""
    payload: PayloadSpec | None = None
    vendor_meshes: VendorMeshes | None = None
    ros: RosSpec | None = None
    usd: bool = False
    """Also write each variant as USD."""
    accept: dict[f.Name, dict[f.Name, f.Name]] = {}
    """Answers to warnings: for a rule, each subject (or pattern) that is right as it is, with the reason."""

    _file: Path = PrivateAttr(Path("description"))
    _bases: tuple[Path, ...] = PrivateAttr(())
    _lines: Mapping[Key, Line] = PrivateAttr({})
    _blanks: tuple[Key, ...] = PrivateAttr(())

    @property
    def file(self) -> Path:
        return self._file

    @property
    def formats(self) -> tuple[str, ...]:
        return tuple(name for name in FORMATS if name != "usd" or self.usd)

    @property
    def blanks(self) -> tuple[Key, ...]:
        """The figures' keys that were written with nothing after them."""
        return self._blanks

    def error(self, key: Key, cause: object) -> InputError:
        """An error that names the file and line of `key`."""
        return error_at(self._lines, key, self._file, cause)

    @property
    def bases(self) -> tuple[Path, ...]:
        """The descriptions that it extends, the nearest first."""
        return self._bases

    @property
    def files(self) -> set[Path]:
        """Its own, those that it extends, and all that it names."""
        named = (value for _, value in f.leaves(self) if isinstance(value, Path))
        return {self._file, *self._bases, *named}

    def line(self, key: Key) -> Line | None:
        """Where `key` was written, in this file or one that it extends."""
        return self._lines.get(key)

    @property
    def joints(self) -> dict[str, JointSpec]:
        return {link.joint.name: link.joint for link in self.links.values() if link.joint}

    @property
    def joint_links(self) -> dict[str, str]:
        """The link that each joint moves."""
        return {link.joint.name: name for name, link in self.links.items() if link.joint}

    @property
    def mimics(self) -> dict[str, Mimic]:
        """The joints that follow another, the gripper's second finger among them."""
        stated = {name: joint.mimic for name, joint in self.joints.items() if joint.mimic}
        fingers = self.gripper.joints if self.gripper else ()
        return stated | {second: Mimic.model_construct(joint=fingers[0]) for second in fingers[1:]}

    def chains(self) -> dict[str, list[str]]:
        """For each root link, the links of its chain, depth first as MuJoCo numbers them."""
        children: dict[str | None, list[str]] = {}
        for name, link in self.links.items():
            children.setdefault(link.joint.parent if link.joint else None, []).append(name)
        chains: dict[str, list[str]] = {root: [] for root in children.get(None, [])}
        for root, chain in chains.items():
            waiting = [root]
            while waiting:
                chain.append(waiting.pop())
                waiting += reversed(children.get(chain[-1], []))
        return chains

    def root_of(self) -> dict[str, str]:
        """For each link, the root of its chain."""
        return {link: root for root, chain in self.chains().items() for link in chain}

    def mounts(self) -> dict[tuple[str, ...], Mount]:
        """Those that `variants` states, by their keys."""
        variants = self.variants.items()
        return {("variants", name, "mounts", label): m for name, each in variants for label, m in each.mounts.items()}

    def all_variants(self) -> dict[str, VariantSpec]:
        if self.variants:
            return self.variants
        mount = Mount.model_construct(root=next(iter(self.chains())))
        return {self.name: VariantSpec.model_construct(mounts={"arm": mount})}

    @property
    def scene_variant(self) -> str:
        return self.scene or next(iter(self.all_variants()))
