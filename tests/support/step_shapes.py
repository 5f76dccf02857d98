"""Curved solids for tests, drawn with the kernel in millimetres and saved as STEP."""

from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox, BRepPrimAPI_MakeCylinder
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer


def save(shape, path):
    writer = STEPControl_Writer()
    writer.Transfer(shape, STEPControl_AsIs)
    writer.Write(str(path))
    return path


def box(low, high):
    return BRepPrimAPI_MakeBox(gp_Pnt(*low), gp_Pnt(*high)).Shape()


def cylinder(base, axis, diameter, length):
    return BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(*base), gp_Dir(*axis)), diameter / 2, length).Shape()


def cut(shape, *tools):
    for tool in tools:
        shape = BRepAlgoAPI_Cut(shape, tool).Shape()
    return shape


def fork():
    """Two ears on one 8 mm pin along Y, a blind 5 mm hole from below, and a groove that is half a cylinder."""
    return cut(
        box((-10, -15, 0), (10, 15, 40)),
        box((-11, -5, 20), (11, 5, 41)),
        cylinder((0, 16, 30), (0, -1, 0), 8, 32),
        cylinder((2, 3, 0), (0, 0, 1), 5, 12),
        cylinder((10, -16, 10), (0, 1, 0), 4, 32),
    )
