<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm_v20">
  <xacro:arg name="robot_preset" default="default_bimanual"/>
  <xacro:if value="${'$(arg robot_preset)'.lower() not in ['default_bimanual', 'left_arm_with_pinch_gripper', 'right_arm_with_pinch_gripper']}">${xacro.fatal('robot_preset:=$(arg robot_preset) is not supported; use default_bimanual or left_arm_with_pinch_gripper or right_arm_with_pinch_gripper')}</xacro:if>

  <xacro:if value="${'$(arg robot_preset)'.lower() == 'default_bimanual'}">
    <xacro:include filename="../../../../config/openarm_pedestal/moveit.srdf"/>
  </xacro:if>

  <xacro:if value="${'$(arg robot_preset)'.lower() == 'left_arm_with_pinch_gripper'}">
    <xacro:include filename="../../../../config/openarm_left/moveit.srdf"/>
  </xacro:if>

  <xacro:if value="${'$(arg robot_preset)'.lower() == 'right_arm_with_pinch_gripper'}">
    <xacro:include filename="../../../../config/openarm_right/moveit.srdf"/>
  </xacro:if>
</robot>
