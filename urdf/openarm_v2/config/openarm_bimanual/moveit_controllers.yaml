# Written by `openarm-models build`. Change the description, not this file.
moveit_controller_manager: moveit_simple_controller_manager/MoveItSimpleControllerManager
moveit_simple_controller_manager:
  controller_names:
    - left_joint_trajectory_controller
    - left_gripper_controller
    - right_joint_trajectory_controller
    - right_gripper_controller
  left_joint_trajectory_controller:
    type: FollowJointTrajectory
    action_ns: follow_joint_trajectory
    joints:
      - openarm_left_joint1
      - openarm_left_joint2
      - openarm_left_joint3
      - openarm_left_joint4
      - openarm_left_joint5
      - openarm_left_joint6
      - openarm_left_joint7
    default: true
  left_gripper_controller:
    type: GripperCommand
    action_ns: gripper_cmd
    joints:
      - openarm_left_finger_joint1
    default: true
  right_joint_trajectory_controller:
    type: FollowJointTrajectory
    action_ns: follow_joint_trajectory
    joints:
      - openarm_right_joint1
      - openarm_right_joint2
      - openarm_right_joint3
      - openarm_right_joint4
      - openarm_right_joint5
      - openarm_right_joint6
      - openarm_right_joint7
    default: true
  right_gripper_controller:
    type: GripperCommand
    action_ns: gripper_cmd
    joints:
      - openarm_right_finger_joint1
    default: true
