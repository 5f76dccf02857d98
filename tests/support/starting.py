"""URDFs of the kinds that people bring to `init`, and the round trip through a description."""

from openarm_pipeline import build
from openarm_pipeline.tools.init import start
from openarm_validation import compare
from support.tiny_files import inertial, joint

LIMIT = '<limit lower="-1" upper="1.5" effort="20" velocity="3"/>'


def link(name, content="", mass=0.5):
    weight = inertial(mass, (0.002, 0.003, 0.004), "0.05 0.01 0.02", "0.3 -0.2 0.1") if mass else ""
    return f'<link name="{name}">{weight}{content}</link>\n'


def hinge(name, parent, child, content=LIMIT, kind="revolute", axis="0 1 0"):
    placed = f'<origin xyz="0.1 0.02 0.3" rpy="0.1 0.2 1.5707963267948966"/><axis xyz="{axis}"/>'
    return joint(name, kind, parent, child, placed + content) + "\n"


def shape(form, tag="visual", content=""):
    return f"<{tag}><geometry>{form}</geometry>{content}</{tag}>"


def arm(content="", limit=LIMIT, kind="revolute"):
    """`base`, and on it `arm`, which holds `content`."""
    return link("base") + link("arm", content) + hinge("swing", "base", "arm", limit, kind)


def built(project, starter):
    """The URDF and the MJCF of a start, which must build."""
    result = build(project / starter.description, project)
    assert result.passed, result.validation.as_text()
    return result.urdf_folder / f"{starter.name}.urdf", result.mjcf_folder / f"{starter.name}.xml"


def round_trip(original, project, **options):
    """Starts and builds, and asserts that both formats are the original robot. Returns the notes and the URDF."""
    starter = start(project, original, **options)
    assert starter.problems == ()
    files = built(project, starter)
    for file in files:
        comparison = compare(original, file, packages=options.get("packages"))
        assert comparison.passed, comparison.as_text()
    return "\n".join(starter.notes), files[0]
