"""One solid of a STEP file, and the text of it alone that the kernel is given."""

from dataclasses import dataclass

from openarm_pipeline.geometry.kernel.records import END, is_written_closed
from openarm_pipeline.geometry.step.exchange import Exchange
from openarm_pipeline.geometry.step.placement import ANGLE, LENGTH, assigned_unit
from openarm_pipeline.geometry.step.stated import Stated

SHELLS = {"CLOSED_SHELL", "OPEN_SHELL"}

# The kernel takes a unit in any other form than these for millimetres or degrees, and does not say so.
_START = """ISO-10303-21;HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');\
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));ENDSEC;DATA;
#1=SHAPE_REPRESENTATION('',(#11),#2);
#2=(GEOMETRIC_REPRESENTATION_CONTEXT(3){tolerances}GLOBAL_UNIT_ASSIGNED_CONTEXT(({units}))REPRESENTATION_CONTEXT('',''));
#3=(CONVERSION_BASED_UNIT('',#4)LENGTH_UNIT()NAMED_UNIT(#5));
#4=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE({metres:.16E}),#6);
#5=DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.);
#6=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.));
#7=(CONVERSION_BASED_UNIT('',#8)NAMED_UNIT(#9)PLANE_ANGLE_UNIT());
#8=PLANE_ANGLE_MEASURE_WITH_UNIT(PLANE_ANGLE_MEASURE({radians:.16E}),#10);
#9=DIMENSIONAL_EXPONENTS(0.,0.,0.,0.,0.,0.,0.);
#10=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
"""
_TOLERANCES = "GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT"


@dataclass(frozen=True)
class Solid:
    """A solid's or a shell's record, that of the context that gives its units, and what the file states of it."""

    step: Exchange
    number: int
    context: int
    stated: tuple[Stated, ...] = ()

    def extract(self) -> bytes:
        """A STEP file whose first record is the representation. A shell is written as the solid that it encloses."""
        step = self.step
        is_shell = step.kinds(self.number) <= SHELLS
        metres, radians = assigned_unit(step, self.context, LENGTH), assigned_unit(step, self.context, ANGLE)
        with step.reading(self.context):
            roots = list(dict.fromkeys([self.number, *step.record(self.context).get(_TOLERANCES, [[]])[-1]]))
            records = step.renumbered(roots, first := 11 + is_shell)
        listed = ",".join(f"#{first + index}" for index in range(1, len(roots)))
        tolerances, units = f"{_TOLERANCES}(({listed}))" if listed else "", "#3,#7" if radians else "#3"
        start = _START.format(tolerances=tolerances, units=units, metres=metres, radians=radians)
        if is_shell:
            start += "#11=MANIFOLD_SOLID_BREP('',#12);\n"
            records = records.replace(b"#12=OPEN_SHELL(", b"#12=CLOSED_SHELL(", 1)
        return start.encode() + records + END

    def is_closed(self) -> bool:
        """Of a shell. Some exporters call every shell of a surface body open."""
        return "CLOSED_SHELL" in self.step.kinds(self.number) or is_written_closed(self.extract())
