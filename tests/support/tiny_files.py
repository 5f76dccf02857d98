"""URDF and MJCF of a few lines, for one test."""


def urdf(folder, content, name="tiny.urdf"):
    (folder / name).write_text(f'<robot name="tiny">\n{content}\n</robot>', encoding="utf-8")
    return folder / name


def mjcf(folder, bodies, rest="", name="tiny.xml"):
    (folder / name).write_text(f"<mujoco>\n<worldbody>{bodies}</worldbody>\n{rest}</mujoco>", encoding="utf-8")
    return folder / name


def inertial(mass, moments=(0.01, 0.01, 0.01), xyz="0 0 0", rpy="0 0 0"):
    xx, yy, zz = moments
    tensor = f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/>'
    return f'<inertial><origin xyz="{xyz}" rpy="{rpy}"/><mass value="{mass}"/>{tensor}</inertial>'


def joint(name, kind, parent, child, content=""):
    return f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{content}</joint>'


def four_bar(folder, equalities="", rest="", joints="", name="tiny.xml"):
    """A parallelogram in the XZ plane, left open. The site `tip` lies on `hole`; `inner` and `beside` are near it."""
    bodies = (
        '<body name="crank"><joint name="drive"/><geom fromto="0 0 0 0 0 .05"/><site name="root"/>'
        '<body name="rod" pos="0 0 .05"><joint name="knee"/><geom fromto="0 0 0 .3 0 0"/>'
        '<site name="tip" pos=".3 0 0"/></body></body>'
        '<body name="lever" pos=".3 0 0"><joint name="idle"/><geom fromto="0 0 0 0 0 .05"/>'
        '<site name="hole" pos="0 0 .05"/><site name="inner" pos="0 0 .03"/>'
        '<site name="beside" pos="0 .012 .05"/></body>'
    )
    defaults = f'<joint axis="0 1 0" damping=".1" {joints}/><geom type="capsule" size=".005" contype="0"/>'
    rest = f'<compiler angle="radian"/><default>{defaults}</default><equality>{equalities}</equality>{rest}'
    return mjcf(folder, bodies, rest, name)
