# Written by `openarm-models build`. Change the description, not this file.
moveit_controller_manager: moveit_simple_controller_manager/MoveItSimpleControllerManager
moveit_simple_controller_manager:
  controller_names:
    - joint_trajectory_controller
    - gripper_controller
  joint_trajectory_controller:
    type: FollowJointTrajectory
    action_ns: follow_joint_trajectory
    joints:
      - openarm_joint1
      - openarm_joint2
      - openarm_joint3
      - openarm_joint4
      - openarm_joint5
      - openarm_joint6
      - openarm_joint7
    default: true
  gripper_controller:
    type: GripperCommand
    action_ns: gripper_cmd
    joints:
      - openarm_finger_joint1
    default: true
