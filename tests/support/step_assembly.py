"""A STEP assembly put together from the solids of other STEP files."""

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.geometry.step.assembly import Assembly
from support.step_text import StepText


class StepAssembly:
    def __init__(self, name):
        self._step = StepText()
        self._groups = {(): self._step.product(name)}
        self._products = {}

    def _group(self, names):
        if names not in self._groups:
            self._groups[names] = self._step.product(names[-1].partition(":")[0])
            self._step.place(self._group(names[:-1]), self._groups[names], name=names[-1])
        return self._groups[names]

    def _product(self, name, file):
        if file not in self._products:
            step, source, items = self._step, Assembly(file), []
            for leaf in source.leaves:
                for body in source.shapes.get(leaf.shape, ()):
                    rep = step.paste(body.solid.extract())
                    pose = leaf.pose @ Pose(body.matrix[:3, :3], body.matrix[:3, 3])
                    items.append(step.mapped(rep, step.axes(Pose()), step.axes(pose)))
            self._products[file] = step.product(name.partition(":")[0], *items)
        return self._products[file]

    def add(self, path, file, pose):
        """All of `file` as the part at `path`, which may lead through sub-assemblies. The pose is in the root."""
        *groups, name = path.split("/")
        self._step.place(self._group(tuple(groups)), self._product(name, file), pose, name)

    def save(self, path):
        return self._step.save(path)
