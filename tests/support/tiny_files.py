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
