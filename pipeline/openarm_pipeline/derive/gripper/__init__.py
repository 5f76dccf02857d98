"""The gripper's servo, and one module for each transmission."""
