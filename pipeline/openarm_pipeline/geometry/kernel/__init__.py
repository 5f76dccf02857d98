"""Open CASCADE, in processes of its own. Only `pool` is for the main process; the rest imports OCP."""
