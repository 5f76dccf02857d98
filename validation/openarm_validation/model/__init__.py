"""One robot as a value, its kinematics and shapes, and the engines that evaluate it."""
