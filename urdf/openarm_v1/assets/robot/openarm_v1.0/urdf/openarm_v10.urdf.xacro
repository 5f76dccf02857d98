<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm">
  <xacro:arg name="arm_type" default="v10"/>
  <xacro:if value="${'$(arg arm_type)'.lower() not in ['v10', 'v1.0', 'v1_0', 'openarm_v10', 'openarm_v1.0', 'openarm_v1_0']}">${xacro.fatal('arm_type:=$(arg arm_type) is not supported; use v10 or v1.0 or v1_0 or openarm_v10 or openarm_v1.0 or openarm_v1_0')}</xacro:if>
  <xacro:arg name="body_type" default="v10"/>
  <xacro:if value="${'$(arg body_type)'.lower() not in ['v10']}">${xacro.fatal('body_type:=$(arg body_type) is not supported; use v10')}</xacro:if>
  <xacro:arg name="ee_type" default="openarm_hand"/>
  <xacro:if value="${'$(arg ee_type)'.lower() not in ['openarm_hand', 'parallel_link']}">${xacro.fatal('ee_type:=$(arg ee_type) is not supported; use openarm_hand or parallel_link')}</xacro:if>
  <xacro:arg name="hand" default="true"/>
  <xacro:if value="${'$(arg hand)'.lower() not in ['true']}">${xacro.fatal('hand:=$(arg hand) is not supported; use true')}</xacro:if>
  <xacro:arg name="no_prefix" default="false"/>
  <xacro:if value="${'$(arg no_prefix)'.lower() not in ['false']}">${xacro.fatal('no_prefix:=$(arg no_prefix) is not supported; use false')}</xacro:if>
  <xacro:arg name="left_arm_prefix" default="left_"/>
  <xacro:if value="${'$(arg left_arm_prefix)'.lower() not in ['left_']}">${xacro.fatal('left_arm_prefix:=$(arg left_arm_prefix) is not supported; use left_')}</xacro:if>
  <xacro:arg name="right_arm_prefix" default="right_"/>
  <xacro:if value="${'$(arg right_arm_prefix)'.lower() not in ['right_']}">${xacro.fatal('right_arm_prefix:=$(arg right_arm_prefix) is not supported; use right_')}</xacro:if>
  <xacro:arg name="xyz" default="0 0 0"/>
  <xacro:if value="${'$(arg xyz)'.lower() not in ['0 0 0']}">${xacro.fatal('xyz:=$(arg xyz) is not supported; use 0 0 0')}</xacro:if>
  <xacro:arg name="rpy" default="0 0 0"/>
  <xacro:if value="${'$(arg rpy)'.lower() not in ['0 0 0']}">${xacro.fatal('rpy:=$(arg rpy) is not supported; use 0 0 0')}</xacro:if>
  <xacro:arg name="left_arm_base_xyz" default=""/>
  <xacro:if value="${'$(arg left_arm_base_xyz)'.lower() not in ['']}">${xacro.fatal('left_arm_base_xyz:=$(arg left_arm_base_xyz) is not supported; leave it out')}</xacro:if>
  <xacro:arg name="left_arm_base_rpy" default=""/>
  <xacro:if value="${'$(arg left_arm_base_rpy)'.lower() not in ['']}">${xacro.fatal('left_arm_base_rpy:=$(arg left_arm_base_rpy) is not supported; leave it out')}</xacro:if>
  <xacro:arg name="right_arm_base_xyz" default=""/>
  <xacro:if value="${'$(arg right_arm_base_xyz)'.lower() not in ['']}">${xacro.fatal('right_arm_base_xyz:=$(arg right_arm_base_xyz) is not supported; leave it out')}</xacro:if>
  <xacro:arg name="right_arm_base_rpy" default=""/>
  <xacro:if value="${'$(arg right_arm_base_rpy)'.lower() not in ['']}">${xacro.fatal('right_arm_base_rpy:=$(arg right_arm_base_rpy) is not supported; leave it out')}</xacro:if>
  <xacro:arg name="arm_prefix" default=""/>
  <xacro:if value="${'$(arg arm_prefix)' != ''}">${xacro.warning('arm_prefix:=$(arg arm_prefix) has no effect on the robot')}</xacro:if>
  <xacro:arg name="bimanual" default="true"/>
  <xacro:if value="${'$(arg bimanual)'.lower() not in ['true', 'false']}">${xacro.fatal('bimanual:=$(arg bimanual) is not supported; use true or false')}</xacro:if>

  <xacro:if value="${'$(arg bimanual)'.lower() == 'true'}">
    <xacro:include filename="../../../../openarm_bimanual.urdf.xacro"/>
  </xacro:if>

  <xacro:if value="${'$(arg bimanual)'.lower() == 'false'}">
    <xacro:include filename="../../../../openarm.urdf.xacro"/>
  </xacro:if>
</robot>
