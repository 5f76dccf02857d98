"""Projects for `report` to draw."""

import json

from support.hand_kept import stated, two_link_arm
from support.projects import commit_all, copy_openarm, edit

NASTY = """</script><!--<img src=x onerror="document.title='run'">&amp; $title *a* [b](c)"""


def changed_openarm(folder):
    """A repository whose working tree has a heavier gripper, a weaker wrist motor and its right arm further out."""
    description = copy_openarm(folder)
    commit_all(folder)
    edit(description / "weighings.csv", "Gripper,312", "Gripper,322")
    edit(description / "robot.yaml", "xyz: [0, -30 mm, 697 mm]", "xyz: [0, -60 mm, 697 mm]")
    edit(description / "robot.yaml", "peak_torque: 7 N m", "peak_torque: 6 N m")
    return description


def weighed_arm(folder, label="Tool"):
    """The small arm with its tool made of two parts, one of them weighed. `label` names the weighing."""
    file = two_link_arm(folder, about=label, weighings="weighings.csv")
    description = json.loads(file.read_text())
    del description["links"]["tool"]["inertial"]
    piece = stated(0.1, [0, 0, 0.02], (1e-4, 1e-4, 1e-4))
    description["parts"] = {
        "holder": {"link": "tool", "inertial": piece, "fit": "holder"},
        "pen": {"link": "tool", "inertial": piece},
    }
    file.write_text(json.dumps(description))
    quoted = '"' + label.replace('"', '""') + '"'
    (folder / "weighings.csv").write_text(f"name,mass,unit,uncertainty,parts,note\n{quoted},120,g,1,holder,{quoted}\n")
    return file
