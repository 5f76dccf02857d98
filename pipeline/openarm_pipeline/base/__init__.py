"""Values and helpers that every stage uses."""
