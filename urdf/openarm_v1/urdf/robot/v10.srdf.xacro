<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm">
  <xacro:arg name="bimanual" default="false"/>
  <xacro:if value="${'$(arg bimanual)'.lower() not in ['false', 'true']}">${xacro.fatal('bimanual:=$(arg bimanual) is not supported; use false or true')}</xacro:if>

  <xacro:if value="${'$(arg bimanual)'.lower() == 'false'}">
    <xacro:include filename="../../config/openarm/moveit.srdf"/>
  </xacro:if>

  <xacro:if value="${'$(arg bimanual)'.lower() == 'true'}">
    <xacro:include filename="../../config/openarm_bimanual/moveit.srdf"/>
  </xacro:if>
</robot>
