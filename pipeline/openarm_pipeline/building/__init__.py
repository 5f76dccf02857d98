"""The build, replacing its folders, and the distance to a reference description."""
