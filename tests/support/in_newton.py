"""Prints, as JSON, how far Newton's reading of each USD is from MuJoCo's of its MJCF.

This runs as a program, since Newton must register its schemas before anything opens a stage. Else it drops the mimics.
"""

import copy
import json
import sys
from pathlib import Path

import mujoco
import newton
import numpy as np
from newton.usd import SchemaResolverNewton, SchemaResolverPhysx

STEP, STEPS = 2e-4, 1500


class Pair:
    """One robot in both engines. `dofs` gives MuJoCo's index for each of Newton's."""

    def __init__(self, path):
        builder = newton.ModelBuilder()
        resolvers = [SchemaResolverNewton(), SchemaResolverPhysx()]  # the second reads where the joints start
        builder.add_usd(str(path), schema_resolvers=resolvers, load_visual_shapes=False)
        self.newton = builder.finalize(device="cpu")
        self.mujoco = mujoco.MjModel.from_xml_path(f"{path.parents[2]}/mjcf/{path.parent.name}/{path.stem}.xml")
        moving = np.flatnonzero(np.diff(self.newton.joint_qd_start.numpy()))
        names = [self.newton.joint_label[index].rpartition("/")[2] for index in moving]
        self.dofs = np.array([self.mujoco.joint(name).dofadr[0] for name in names])
        assert len(self.dofs) == self.mujoco.nv

    def states(self, q):
        state, data = self.newton.state(), mujoco.MjData(self.mujoco)
        state.joint_q.assign(q[self.dofs].astype(np.float32))
        newton.eval_fk(self.newton, state.joint_q, state.joint_qd, state)
        data.qpos = q
        mujoco.mj_forward(self.mujoco, data)
        return state, data


def mass_matrix_gap(pair):
    random, model, worst = np.random.default_rng(0), pair.mujoco, 0.0
    for _ in range(10):
        state, data = pair.states(random.uniform(*model.jnt_range.T))
        expected = np.zeros((model.nv, model.nv))
        for row, unit in zip(expected, np.eye(model.nv), strict=True):
            mujoco.mj_mulM(model, data, row, unit)
        (found,) = newton.eval_mass_matrix(pair.newton, state).numpy()
        worst = np.max([worst, np.abs(found - expected[np.ix_(pair.dofs, pair.dofs)]).max()])
    return float(worst)


def figure_gap(pair):
    ours, theirs = pair.newton, pair.mujoco
    figures = [
        (ours.joint_limit_lower, theirs.jnt_range[:, 0]),
        (ours.joint_limit_upper, theirs.jnt_range[:, 1]),
        (ours.joint_damping, theirs.dof_damping),
        (ours.joint_friction, theirs.dof_frictionloss),
        *([(ours.joint_q, theirs.key("home").qpos)] if theirs.nkey else []),
    ]
    return float(np.max([np.abs(a.numpy() - b[pair.dofs]) / np.maximum(np.abs(b[pair.dofs]), 1) for a, b in figures]))


def driven_move(pair):
    """Every servo moves through a fifth of its range. Returns the largest gap, and the least share of the way made.

    Newton's Featherstone solver has no dry friction, no force limits and exact mimics, so MuJoCo runs that way too.
    Stops and contacts are each engine's own, and are off.
    """
    model, dofs = copy.copy(pair.mujoco), pair.dofs
    model.dof_frictionloss[:], model.actuator_forcelimited[:], model.jnt_actfrclimited[:] = 0, False, False
    model.opt.timestep, model.opt.integrator = STEP, mujoco.mjtIntegrator.mjINT_EULER
    for flag in ("CONTACT", "LIMIT", "EULERDAMP"):
        model.opt.disableflags |= getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}").value
    model.eq_solref[:], model.eq_solimp[:, :2] = (2 * STEP, 1), 0.9999
    pair.newton.joint_limit_ke.zero_()
    pair.newton.joint_limit_kd.zero_()

    start, goal = (model.jnt_range @ [1 - share, share] for share in (0.4, 0.6))
    for q in (start, goal):
        for follower, leader, line in zip(model.eq_obj1id, model.eq_obj2id, model.eq_data, strict=True):
            q[follower] = line[0] + line[1] * q[leader]
    first, last = (pair.states(q)[1].actuator_length.copy() for q in (start, goal))
    state, data = pair.states(start)
    solver = newton.solvers.SolverFeatherstone(pair.newton, angular_damping=0.0)
    control, after, gaps = pair.newton.control(), pair.newton.state(), []
    for share in (1 - np.cos(np.linspace(0, np.pi, STEPS))) / 2:
        control.joint_target_q.assign((start + share * (goal - start))[dofs].astype(np.float32))
        data.ctrl = first + share * (last - first)
        state.clear_forces()
        solver.step(state, after, control, None, STEP)
        state, after = after, state
        mujoco.mj_step(model, data)
        gaps.append(np.abs(state.joint_q.numpy() - data.qpos[dofs]).max())
    return float(np.max(gaps)), float(np.abs((state.joint_q.numpy() - start[dofs]) / (goal - start)[dofs]).min())


if __name__ == "__main__":
    results = {}
    for argument in sys.argv[1:]:
        pair = Pair(Path(argument))
        results[argument] = {"mass matrix": mass_matrix_gap(pair), "figures": figure_gap(pair)}
        results[argument]["move"], results[argument]["way made"] = driven_move(pair)
    print(json.dumps(results))
