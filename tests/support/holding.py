"""A cube between a model's pads, for any engine that steps an MJCF."""

import json

import mujoco
import numpy as np

MASS = 0.2  # kg


class Holding:
    """The model in `file` at `home`, with a cube where the pads of `variant`'s last hand meet.

    The cube's joint is the last. Until `release`, a force bears its weight; another bears the arm's throughout.
    """

    def __init__(self, file, variant, side=0.04, mass=MASS, closed=0.0, centre=None):
        arms = json.loads(file.with_name("robot.json").read_bytes())["variants"][variant]
        self.hand, self.home = [arm["hand"] for arm in arms["arms"].values()][-1], arms["home"]
        spec = mujoco.MjSpec.from_file(str(file))
        cube = spec.worldbody.add_body(name="cube", mass=mass, inertia=[mass * side**2 / 6] * 3, ipos=[0, 0, 0])
        cube.explicitinertial = True
        cube.add_freejoint()
        cube.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[side / 2] * 3)
        self.model = model = spec.compile()
        self.data = data = mujoco.MjData(model)
        self.link, self.grip = model.body(self.hand["link"]).id, model.actuator(self.hand["actuator"]).id
        self.fingers = [model.joint(name).qposadr[0] for name in self.hand["joints"]]
        for name, q in self.home.items():
            data.joint(name).qpos = q
        data.qpos[self.fingers] = closed
        mujoco.mj_kinematics(model, data)
        where = np.mean([data.geom(pads[0]).xpos for pads in self.hand["pads"]], axis=0)
        if centre is not None:
            where = data.xpos[self.link] + data.xmat[self.link].reshape(3, 3) @ centre
        data.qpos[-7:] = *where, *data.xquat[self.link]
        ends = model.joint(self.hand["joints"][0]).range
        data.qpos[self.fingers] = ends[np.argmax(np.abs(ends - closed))]
        mujoco.mj_forward(model, data)
        data.ctrl, data.qfrc_applied = data.actuator_length, data.qfrc_bias
        data.ctrl[self.grip] = closed

    def run(self, step):
        """Close, let go of the cube, then swing the arm. `step(data, count)` advances `data`'s `qpos` and `qvel`.

        Returns how far the cube moved in the hand after it was let go, and how far it moved in the world.
        """
        data = self.data
        step(data, 600)
        before = self._places()
        data.qfrc_applied[-6:] = 0
        for _ in range(30):
            data.ctrl[self.grip - 4 : self.grip] += 0.01
            step(data, 20)
        step(data, 400)
        return np.linalg.norm(self._places() - before, axis=1)

    def _places(self):
        data = self.data
        mujoco.mj_kinematics(self.model, data)
        return np.array([(data.xpos[-1] - data.xpos[self.link]) @ data.xmat[self.link].reshape(3, 3), data.xpos[-1]])

    def in_mujoco(self):
        return self.run(lambda data, count: mujoco.mj_step(self.model, data, count))
