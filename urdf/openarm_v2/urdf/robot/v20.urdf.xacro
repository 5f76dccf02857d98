<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm">
  <xacro:arg name="arm_type" default="v20"/>
  <xacro:if value="${'$(arg arm_type)'.lower() not in ['v20', 'v2.0', 'v2_0', 'openarm_v20', 'openarm_v2.0', 'openarm_v2_0']}">${xacro.fatal('arm_type:=$(arg arm_type) is not supported; use v20 or v2.0 or v2_0 or openarm_v20 or openarm_v2.0 or openarm_v2_0')}</xacro:if>
  <xacro:arg name="arm_prefix" default=""/>
  <xacro:if value="${'$(arg arm_prefix)' != ''}">${xacro.warning('arm_prefix:=$(arg arm_prefix) has no effect on the robot')}</xacro:if>
  <xacro:arg name="bimanual" default="false"/>
  <xacro:if value="${'$(arg bimanual)'.lower() not in ['false', 'true']}">${xacro.fatal('bimanual:=$(arg bimanual) is not supported; use false or true')}</xacro:if>

  <xacro:if value="${'$(arg bimanual)'.lower() == 'false'}">
    <xacro:include filename="../../openarm_right.urdf.xacro"/>
  </xacro:if>

  <xacro:if value="${'$(arg bimanual)'.lower() == 'true'}">
    <xacro:include filename="../../openarm_pedestal.urdf.xacro"/>
  </xacro:if>
</robot>
