"""How the parts of an assembly sit against each other, worked out from their meshes alone."""
