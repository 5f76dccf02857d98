"""From weighings and STEP geometry to MJCF and URDF."""
