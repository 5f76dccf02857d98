"""Logs of a real arm, as people have them."""
