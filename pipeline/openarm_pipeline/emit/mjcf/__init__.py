"""MJCF, in the order and manner of MuJoCo Menagerie."""
