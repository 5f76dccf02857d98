# Written by `openarm-models build`. Change the description, not this file.
# The accelerations are a choice, `ros.moveit.acceleration`. The other limits are those of the URDF.
default_velocity_scaling_factor: 0.1
default_acceleration_scaling_factor: 0.1
joint_limits:
  openarm_left_joint1:
    has_position_limits: true
    min_position: -3.4907
    max_position: 1.3963
    has_velocity_limits: true
    max_velocity: 16.754666
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 40.0
  openarm_left_joint2:
    has_position_limits: true
    min_position: -3.3161
    max_position: 0.17453
    has_velocity_limits: true
    max_velocity: 16.754666
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 40.0
  openarm_left_joint3:
    has_position_limits: true
    min_position: -1.5708
    max_position: 1.5708
    has_velocity_limits: true
    max_velocity: 5.445426
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 27.0
  openarm_left_joint4:
    has_position_limits: true
    min_position: 0.0
    max_position: 2.4435
    has_velocity_limits: true
    max_velocity: 5.445426
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 27.0
  openarm_left_joint5:
    has_position_limits: true
    min_position: -1.5708
    max_position: 1.5708
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_left_joint6:
    has_position_limits: true
    min_position: -0.7854
    max_position: 0.7854
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_left_joint7:
    has_position_limits: true
    min_position: -1.5708
    max_position: 1.5708
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_left_finger_joint1:
    has_position_limits: true
    min_position: 0.0
    max_position: 0.7854
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_right_joint1:
    has_position_limits: true
    min_position: -1.3963
    max_position: 3.4907
    has_velocity_limits: true
    max_velocity: 16.754666
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 40.0
  openarm_right_joint2:
    has_position_limits: true
    min_position: -0.17453
    max_position: 3.3161
    has_velocity_limits: true
    max_velocity: 16.754666
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 40.0
  openarm_right_joint3:
    has_position_limits: true
    min_position: -1.5708
    max_position: 1.5708
    has_velocity_limits: true
    max_velocity: 5.445426
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 27.0
  openarm_right_joint4:
    has_position_limits: true
    min_position: 0.0
    max_position: 2.4435
    has_velocity_limits: true
    max_velocity: 5.445426
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 27.0
  openarm_right_joint5:
    has_position_limits: true
    min_position: -1.5708
    max_position: 1.5708
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_right_joint6:
    has_position_limits: true
    min_position: -0.7854
    max_position: 0.7854
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_right_joint7:
    has_position_limits: true
    min_position: -1.5708
    max_position: 1.5708
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
  openarm_right_finger_joint1:
    has_position_limits: true
    min_position: -0.7854
    max_position: 0.0
    has_velocity_limits: true
    max_velocity: 20.943946
    has_acceleration_limits: true
    max_acceleration: 1.0
    has_effort_limits: true
    max_effort: 7.0
