"""The models against their evidence: all of the build, worked out a second time and by other means.

Poses and inertias are Pinocchio's here, so that no mistake in the pipeline's algebra is made twice.
"""
