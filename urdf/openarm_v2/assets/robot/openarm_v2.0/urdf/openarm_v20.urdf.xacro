<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm_v20">
  <xacro:arg name="arm_type" default="v20"/>
  <xacro:if value="${'$(arg arm_type)'.lower() not in ['v20', 'v2.0', 'v2_0', 'openarm_v20', 'openarm_v2.0', 'openarm_v2_0']}">${xacro.fatal('arm_type:=$(arg arm_type) is not supported; use v20 or v2.0 or v2_0 or openarm_v20 or openarm_v2.0 or openarm_v2_0')}</xacro:if>
  <xacro:arg name="bimanual" default="true"/>
  <xacro:if value="${'$(arg bimanual)'.lower() not in ['true']}">${xacro.fatal('bimanual:=$(arg bimanual) is not supported; use true')}</xacro:if>
  <xacro:arg name="collapse_internal_empty_links" default="true"/>
  <xacro:if value="${'$(arg collapse_internal_empty_links)'.lower() not in ['true']}">${xacro.fatal('collapse_internal_empty_links:=$(arg collapse_internal_empty_links) is not supported; use true')}</xacro:if>
  <xacro:arg name="arm_prefix" default=""/>
  <xacro:if value="${'$(arg arm_prefix)' != ''}">${xacro.warning('arm_prefix:=$(arg arm_prefix) has no effect on the robot')}</xacro:if>
  <xacro:arg name="robot_preset" default="default_bimanual"/>
  <xacro:if value="${'$(arg robot_preset)'.lower() not in ['default_bimanual', 'left_arm_with_pinch_gripper', 'right_arm_with_pinch_gripper']}">${xacro.fatal('robot_preset:=$(arg robot_preset) is not supported; use default_bimanual or left_arm_with_pinch_gripper or right_arm_with_pinch_gripper')}</xacro:if>

  <xacro:if value="${'$(arg robot_preset)'.lower() == 'default_bimanual'}">
    <xacro:include filename="../../../../openarm_pedestal.urdf.xacro"/>
  </xacro:if>

  <xacro:if value="${'$(arg robot_preset)'.lower() == 'left_arm_with_pinch_gripper'}">
    <xacro:include filename="../../../../openarm_left.urdf.xacro"/>
  </xacro:if>

  <xacro:if value="${'$(arg robot_preset)'.lower() == 'right_arm_with_pinch_gripper'}">
    <xacro:include filename="../../../../openarm_right.urdf.xacro"/>
  </xacro:if>
</robot>
