"""The neutral robot, and the passes that make it from a derivation."""
