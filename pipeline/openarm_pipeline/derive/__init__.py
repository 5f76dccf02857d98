"""From a description and its CAD to each link's inertial and the gripper's figures."""
