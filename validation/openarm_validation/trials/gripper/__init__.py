"""Trials of the gripper: does the model grip like the mechanism?"""
