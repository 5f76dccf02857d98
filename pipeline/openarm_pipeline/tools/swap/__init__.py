"""Point a description at another CAD file, by finding its parts there by shape and position."""

from openarm_pipeline.tools.swap.proposal import Proposal, propose

__all__ = ["Proposal", "propose"]
