"""All the robots of one description."""

from collections.abc import Mapping

from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.model.chain import make_chain
from openarm_pipeline.model.shapes import LinkShapes
from openarm_pipeline.model.variants import Variant, assemble, check_renames


def make_variants(derivation: Derivation, shapes: Mapping[str, LinkShapes] | None = None) -> dict[str, Variant]:
    """Each variant, by name. Without `shapes` they have dynamics only, and need no meshes."""
    d = derivation.description
    shapes = shapes or dict.fromkeys(d.links, LinkShapes((), ()))
    variants = {}
    for name, spec in d.all_variants().items():
        chains = {label: make_chain(derivation, shapes, mount) for label, mount in spec.mounts.items()}
        variants[name] = assemble(d, name, spec, chains)
        check_renames(d, name, variants[name])
    return variants
