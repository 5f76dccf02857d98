"""Which link owns a part, its mass before and after the weighings, and each link's inertial."""
