"""Finding a robot in an assembly: its motors' axes, the parts of each link, its base, and how far each joint turns."""
