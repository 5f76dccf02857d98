"""The text that the kernel is given: a STEP file of one solid, with its records numbered in order, one to a line."""

import re
from collections import Counter

END = b"ENDSEC;END-ISO-10303-21;\n"

_EDGE_USE = re.compile(rb"=ORIENTED_EDGE\([^,]*,[*$],[*$],(#\d+)")
_SPHERE = re.compile(rb"(?<==SPHERICAL_SURFACE\()[^,]*,(#\d+)")


def is_written_closed(extract: bytes) -> bool:
    """Whether every edge borders an even number of faces."""
    uses = Counter(_EDGE_USE.findall(extract))
    return bool(uses) and all(count % 2 == 0 for count in uses.values())


def with_spheres_turned(extract: bytes) -> bytes:
    """The same solid with the poles of its spheres on a skew axis, where no designer puts a vertex."""
    if b"=PCURVE(" in extract:  # those are drawn in the surfaces' own coordinates
        return extract
    last = extract.count(b"\n#")
    records = [b"DIRECTION('',(2.,3.,6.))", b"DIRECTION('',(3.,-2.,0.))"]

    def turned(sphere: re.Match[bytes]) -> bytes:
        centre = re.search(rb"\n%s=AXIS2_PLACEMENT_3D\([^,]*,(#\d+)" % sphere[1], extract)
        if centre is None:
            return sphere[0]
        records.append(b"AXIS2_PLACEMENT_3D('',%s,#%d,#%d)" % (centre[1], last + 1, last + 2))
        return b"'',#%d" % (last + len(records))

    text = _SPHERE.sub(turned, extract).removesuffix(END)
    return text + b"".join(b"#%d=%s;\n" % numbered for numbered in enumerate(records, start=last + 1)) + END
