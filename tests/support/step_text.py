"""STEP files written as plain text, so that a test decides every record. Lengths are given in metres."""

import itertools
import re
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Pose

METRES = {"mm": 1e-3, "m": 1.0, "inch": 0.0254}
HEADER = (
    "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\n"
    "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n"
)
# Corners are numbered 4x + 2y + z; each face runs counter-clockwise from outside.
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def at(*xyz, rpy=(0, 0, 0)):
    return Pose.from_xyz_rpy(xyz or (0, 0, 0), rpy)


def box_corners(size, pose=None):
    return (pose or Pose()).apply(np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size)


def box_tensor(size):
    a, b, c = np.square(size)
    return np.prod(size) / 12 * np.diag([b + c, a + c, a + b])


def _listed(items):
    return "(" + ",".join(items) + ")"


def _real(value):
    return f"{value:.16E}"


@dataclass
class Product:
    definition: str
    rep: str
    origin: str
    unit: str
    items: list


class StepText:
    def __init__(self, unit="mm"):
        self.unit = unit
        self.records = []
        self._reps = {}
        self._contexts = {}
        self._application = self.add("APPLICATION_CONTEXT('')")

    def add(self, record):
        self.records.append(record)
        return f"#{len(self.records)}"

    def context(self, unit=None):
        unit = unit or self.unit
        if unit not in self._contexts:
            length = self.add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({'$' if unit == 'm' else '.MILLI.'},.METRE.))")
            if unit == "inch":
                factor = self.add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{length})")
                exponents = self.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
                length = self.add(f"(CONVERSION_BASED_UNIT('INCH',{factor})LENGTH_UNIT()NAMED_UNIT({exponents}))")
            angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))")
            self._contexts[unit] = self.add(
                f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({length},{angle}))"
                "REPRESENTATION_CONTEXT('',''))"
            )
        return self._contexts[unit]

    def point(self, xyz, unit=None):
        return self.add(f"CARTESIAN_POINT('',{_listed(_real(x / METRES[unit or self.unit]) for x in xyz)})")

    def direction(self, xyz):
        return self.add(f"DIRECTION('',{_listed(map(_real, xyz / np.linalg.norm(xyz)))})")

    def axes(self, pose, unit=None):
        z, x = self.direction(pose.rotation[:, 2]), self.direction(pose.rotation[:, 0])
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(pose.position, unit)},{z},{x})")

    def _faces(self, corners, loops, unit):
        points = [self.point(corner, unit) for corner in corners]
        vertices = [self.add(f"VERTEX_POINT('',{point})") for point in points]
        edges, faces = {}, []
        for loop in loops:
            oriented = []
            for start, end in itertools.pairwise([*loop, loop[0]]):
                a, b = sorted((start, end))
                if (a, b) not in edges:
                    vector = self.add(f"VECTOR('',{self.direction(corners[b] - corners[a])},1.)")
                    line = self.add(f"LINE('',{points[a]},{vector})")
                    edges[a, b] = self.add(f"EDGE_CURVE('',{vertices[a]},{vertices[b]},{line},.T.)")
                oriented.append(self.add(f"ORIENTED_EDGE('',*,*,{edges[a, b]},{'.T.' if a == start else '.F.'})"))
            x, y = corners[loop[1]] - corners[loop[0]], corners[loop[-1]] - corners[loop[0]]
            axes = self.axes(Pose(np.column_stack([x, y, np.cross(x, y)]), corners[loop[0]]), unit)
            edge_loop, plane = self.add(f"EDGE_LOOP('',{_listed(oriented)})"), self.add(f"PLANE('',{axes})")
            bound = self.add(f"FACE_OUTER_BOUND('',{edge_loop},.T.)")
            faces.append(self.add(f"ADVANCED_FACE('',({bound}),{plane},.T.)"))
        return _listed(faces)

    def box(self, size, pose=None, *, faces=6, inside_out=False, unit=None):
        """A solid about the origin of `pose`."""
        loops = [loop[::-1] if inside_out else loop for loop in BOX_FACES[:faces]]
        shell = self.add(f"CLOSED_SHELL('',{self._faces(box_corners(size, pose), loops, unit)})")
        return self.add(f"MANIFOLD_SOLID_BREP('',{shell})")

    def sheet(self, size):
        shell = self.add(f"OPEN_SHELL('',{self._faces(box_corners(size), BOX_FACES[:1], None)})")
        return self.add(f"SHELL_BASED_SURFACE_MODEL('',({shell}))")

    def surfaces(self, *shells):
        return self.add(f"SHELL_BASED_SURFACE_MODEL('',{_listed(shells)})")

    def shell(self, size, pose=None, *, kind="CLOSED", faces=6, inside_out=False):
        loops = [loop[::-1] if inside_out else loop for loop in BOX_FACES[:faces]]
        return self.add(f"{kind}_SHELL('',{self._faces(box_corners(size, pose), loops, None)})")

    def paste(self, extract):
        """The records of `Solid.extract`. Returns their representation."""
        offset = len(self.records)
        for body in re.findall(r"^#\d+=(.*);$", extract.decode(), re.MULTILINE):
            self.add(re.sub(r"#(\d+)", lambda number: f"#{int(number[1]) + offset}", body))
        return f"#{offset + 1}"

    def mapped(self, rep, origin, target):
        source = self.add(f"REPRESENTATION_MAP({origin},{rep})")
        return self.add(f"MAPPED_ITEM('',{source},{target})")

    def product(self, name, *items, unit=None):
        """`name` goes into the file as it is."""
        context = self.add(f"PRODUCT_CONTEXT('',{self._application},'mechanical')")
        product = self.add(f"PRODUCT('{name}','{name}','',({context}))")
        formation = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = self.add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{self._application},'design')")
        definition = self.add(f"PRODUCT_DEFINITION('design','',{formation},{stage})")
        shape, origin = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})"), self.axes(Pose(), unit)
        self.context(unit)
        made = Product(definition, self.add(""), origin, unit or self.unit, [origin, *items])
        self._reps[len(self.records) - 1] = made
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({shape},{made.rep})")
        return made

    def usage(self, parent, child, name=""):
        number = len(self.records)
        return self.add(
            f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('NAUO{number}','{name}','',{parent.definition},{child.definition},$)"
        )

    def place(self, parent, child, pose=None, name="", *, parent_first=False):
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{self.usage(parent, child, name)})")
        parent.items.append(self.axes(pose or Pose(), parent.unit))
        order = -1 if parent_first else 1
        frames, reps = ",".join([child.origin, parent.items[-1]][::order]), ",".join([child.rep, parent.rep][::order])
        transformation = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{frames})")
        relationship = self.add(
            f"(REPRESENTATION_RELATIONSHIP('','',{reps})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION"
            f"({transformation})SHAPE_REPRESENTATION_RELATIONSHIP())"
        )
        self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relationship},{shape})")

    def external(self, name, file):
        product = self.product(name)
        kind = self.add("DOCUMENT_TYPE('')")
        document = self.add(f"DOCUMENT_FILE('{file}','','',{kind},'','')")
        self.add(f"APPLIED_DOCUMENT_REFERENCE({document},'',({product.definition}))")
        return product

    def text(self):
        for index, made in self._reps.items():
            self.records[index] = f"SHAPE_REPRESENTATION('',{_listed(made.items)},{self.context(made.unit)})"
        lines = (f"#{number}={record};\n" for number, record in enumerate(self.records, start=1))
        return HEADER + "".join(lines) + "ENDSEC;\nEND-ISO-10303-21;\n"

    def save(self, path, encoding="utf-8"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.text().encode(encoding))
        return path


def one_box(path, size=(0.01, 0.02, 0.03), name="box", unit="mm", **faults):
    step = StepText(unit)
    step.product(name, step.box(size, **faults))
    return step.save(path)


def two_pairs(screw_length=0.012):
    """A plate, and a sub-assembly of two screws placed twice, once turned."""
    step = StepText()
    root, pair = step.product("rig v3"), step.product("pair")
    screw = step.product("screw", step.box((0.003, 0.004, screw_length)))
    step.place(pair, screw, at(0.01, 0, 0))
    step.place(pair, screw, at(0, 0.02, 0))
    step.place(root, step.product("plate", step.box((0.1, 0.06, 0.005))), at(0, 0, -0.05))
    step.place(root, pair, at(0, 0, 0.1), "pair:1")
    step.place(root, pair, at(0.2, 0, 0, rpy=(np.pi / 2, 0, 0)), "pair:2")
    return step
