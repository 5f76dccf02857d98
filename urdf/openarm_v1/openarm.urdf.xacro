<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm">
  <xacro:arg name="ros2_control" default="true"/>
  <!-- Two names for one switch. The hardware is a mock unless one of them is false. -->
  <xacro:arg name="use_fake_hardware" default="unset"/>
  <xacro:arg name="use_mock_hardware" default="${'true' if '$(arg use_fake_hardware)' == 'unset' else '$(arg use_fake_hardware)'}"/>
  <xacro:arg name="hardware_plugin" default="openarm_hardware/OpenArmHW"/>
  <xacro:arg name="can_fd" default="true"/>
  <xacro:arg name="can_interface" default="can0"/>
  <xacro:if value="${'$(arg use_fake_hardware)'.lower() not in ('unset', '$(arg use_mock_hardware)'.lower())}">${xacro.fatal('use_fake_hardware and use_mock_hardware disagree; give only one')}</xacro:if>

  <material name="black">
    <color rgba="0.2 0.2 0.21 1"/>
  </material>

  <material name="silver">
    <color rgba="0.8 0.8 0.82 1"/>
  </material>

  <link name="world"/>

  <joint name="openarm_world_joint" type="fixed">
    <parent link="world"/>
    <child link="openarm_link0"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
  </joint>

  <link name="openarm_link0">
    <inertial>
      <origin xyz="-0.000948336282 0.000158020702 0.030768602876" rpy="0 0 0"/>
      <mass value="1.14322849432"/>
      <inertia ixx="0.001128" ixy="-4e-06" ixz="-3.3e-05" iyy="0.000962" iyz="-7e-06" izz="0.00147"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link0_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link0_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link0_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link0_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint1" type="revolute">
    <parent link="openarm_link0"/>
    <child link="openarm_link1"/>
    <origin xyz="0 0 0.0625" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.396263" upper="3.490659" effort="40" velocity="16.754666"/>
    <dynamics damping="1" friction="0.1"/>
  </joint>

  <link name="openarm_link1">
    <inertial>
      <origin xyz="0.001146765791 3.3199877e-05 0.053952843807" rpy="0 0 0"/>
      <mass value="1.14166846462"/>
      <inertia ixx="0.001567" ixy="-1e-06" ixz="-2.9e-05" iyy="0.001273" iyz="1e-06" izz="0.001016"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link1_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link1_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link1_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link1_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint2" type="revolute">
    <parent link="openarm_link1"/>
    <child link="openarm_link2"/>
    <origin xyz="-0.0301 0 0.06" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-1.745329" upper="1.745329" effort="40" velocity="16.754666"/>
    <dynamics damping="1" friction="0.1"/>
  </joint>

  <link name="openarm_link2">
    <inertial>
      <origin xyz="0.008396291824 -2.0145e-08 0.032566493005" rpy="0 0 0"/>
      <mass value="0.277509274601"/>
      <inertia ixx="0.000359" ixy="1e-06" ixz="-0.000109" iyy="0.000376" iyz="1e-06" izz="0.000232"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link2_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link2_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link2_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link2_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint3" type="revolute">
    <parent link="openarm_link2"/>
    <child link="openarm_link3"/>
    <origin xyz="0.0301 0 0.06625" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.570796" upper="1.570796" effort="27" velocity="5.445426"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_link3">
    <inertial>
      <origin xyz="-0.0021047521 0.000554908504 0.090474705457" rpy="0 0 0"/>
      <mass value="1.0738633382"/>
      <inertia ixx="0.004372" ixy="1e-06" ixz="1.1e-05" iyy="0.004319" iyz="-3.6e-05" izz="0.000661"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link3_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link3_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link3_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link3_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint4" type="revolute">
    <parent link="openarm_link3"/>
    <child link="openarm_link4"/>
    <origin xyz="0 0.0315 0.15375" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="2.443461" effort="27" velocity="5.445426"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_link4">
    <inertial>
      <origin xyz="-0.002900683107 -0.030305758266 0.063396374222" rpy="0 0 0"/>
      <mass value="0.634853456683"/>
      <inertia ixx="0.000623" ixy="-1e-06" ixz="-1.9e-05" iyy="0.000511" iyz="3.8e-05" izz="0.000334"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link4_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link4_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link4_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link4_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint5" type="revolute">
    <parent link="openarm_link4"/>
    <child link="openarm_link5"/>
    <origin xyz="0 -0.0315 0.0955" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.570796" upper="1.570796" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_link5">
    <inertial>
      <origin xyz="-0.003049665024 0.000886690246 0.043079803025" rpy="0 0 0"/>
      <mass value="0.615658802617"/>
      <inertia ixx="0.000423" ixy="-8e-06" ixz="6e-06" iyy="0.000445" iyz="-6e-06" izz="0.000324"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link5_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link5_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link5_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link5_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint6" type="revolute">
    <parent link="openarm_link5"/>
    <child link="openarm_link6"/>
    <origin xyz="0.0375 0 0.1205" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.785398" upper="0.785398" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_link6">
    <inertial>
      <origin xyz="-0.037136587005 0.000332305283 -9.4983745e-05" rpy="0 0 0"/>
      <mass value="0.475202773188"/>
      <inertia ixx="0.000143" ixy="1e-06" ixz="1e-06" iyy="0.000157" iyz="1e-06" izz="0.000159"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link6_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link6_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_link6_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link6_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_joint7" type="revolute">
    <parent link="openarm_link6"/>
    <child link="openarm_link7"/>
    <origin xyz="-0.0375 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.570796" upper="1.570796" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_link7">
    <inertial>
      <origin xyz="-7.5906087e-05 0.003366767986 0.061785108855" rpy="0 0 0"/>
      <mass value="0.405497126817"/>
      <inertia ixx="0.000361682436414" ixy="0" ixz="0" iyy="0.00033149948012" iyz="7.1412059683e-05" izz="0.000185152235794"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link7_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link7_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <collision name="openarm_link7_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link7_hull_0.obj"/>
      </geometry>
    </collision>
    <collision name="openarm_link7_collision_1">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/link7_hull_1.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_hand_joint" type="fixed">
    <parent link="openarm_link7"/>
    <child link="openarm_hand"/>
    <origin xyz="0 0 0.1001" rpy="0 0 0"/>
  </joint>

  <link name="openarm_hand">
    <inertial>
      <origin xyz="0 0 0.005135233363" rpy="0 0 0"/>
      <mass value="0.172565591953"/>
      <inertia ixx="0.000251217635467" ixy="1.1988983062e-05" ixz="0" iyy="5.586064397e-05" iyz="0" izz="0.000291116190829"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/hand_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="openarm_hand_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/hand_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_hand_tcp_joint" type="fixed">
    <parent link="openarm_hand"/>
    <child link="openarm_hand_tcp"/>
    <origin xyz="0 0 0.09" rpy="0 0 0"/>
  </joint>

  <link name="openarm_hand_tcp">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
  </link>

  <joint name="openarm_finger_joint1" type="prismatic">
    <parent link="openarm_hand"/>
    <child link="openarm_right_finger"/>
    <origin xyz="0 -0.005 0.015" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.044" effort="150.75" velocity="0.661"/>
    <dynamics damping="9" friction="0"/>
  </joint>

  <link name="openarm_right_finger">
    <inertial>
      <origin xyz="0.004416729812 -0.012146473989 0.013338608881" rpy="0 0 0"/>
      <mass value="0.0743227774845"/>
      <inertia ixx="3.28089316027e-05" ixy="-5.615638281e-07" ixz="4.4706239311e-06" iyy="4.19406608543e-05" iyz="-3.4968013277e-06" izz="1.91520678685e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/right_finger_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/right_finger_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <collision name="openarm_right_finger_pad_0">
      <origin xyz="0 0.002 0.0775" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.005998 0.01"/>
      </geometry>
    </collision>
    <collision name="openarm_right_finger_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/right_finger_hull_1.obj"/>
      </geometry>
    </collision>
    <collision name="openarm_right_finger_collision_1">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/right_finger_hull_2.obj"/>
      </geometry>
    </collision>
    <collision name="openarm_right_finger_collision_2">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/right_finger_hull_3.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_finger_joint2" type="prismatic">
    <parent link="openarm_hand"/>
    <child link="openarm_left_finger"/>
    <origin xyz="0 0.005 0.015" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.044" effort="150.75" velocity="0.661"/>
    <dynamics damping="9" friction="0"/>
    <mimic joint="openarm_finger_joint1" multiplier="1" offset="0"/>
  </joint>

  <link name="openarm_left_finger">
    <inertial>
      <origin xyz="-0.004416729812 0.012146473989 0.013338608881" rpy="0 0 0"/>
      <mass value="0.0743227774845"/>
      <inertia ixx="3.28089316027e-05" ixy="-5.615638281e-07" ixz="-4.4706239311e-06" iyy="4.19406608543e-05" iyz="3.4968013277e-06" izz="1.91520678685e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/left_finger_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/left_finger_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <collision name="openarm_left_finger_pad_0">
      <origin xyz="0 -0.002 0.0775" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.005998 0.01"/>
      </geometry>
    </collision>
    <collision name="openarm_left_finger_collision_0">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/left_finger_hull_1.obj"/>
      </geometry>
    </collision>
    <collision name="openarm_left_finger_collision_1">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/left_finger_hull_2.obj"/>
      </geometry>
    </collision>
    <collision name="openarm_left_finger_collision_2">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v1/meshes/left_finger_hull_3.obj"/>
      </geometry>
    </collision>
  </link>

  <xacro:if value="$(arg ros2_control)">
    <ros2_control name="openarm_hardware_interface" type="system">
      <hardware>
        <xacro:if value="$(arg use_mock_hardware)">
          <plugin>mock_components/GenericSystem</plugin>
        </xacro:if>
        <xacro:unless value="$(arg use_mock_hardware)">
          <plugin>$(arg hardware_plugin)</plugin>
          <param name="arm_type">v10</param>
          <param name="hand">true</param>
          <param name="can_fd">$(arg can_fd)</param>
          <param name="ee_type">parallel_link</param>
          <param name="kp1">70</param>
          <param name="kp2">70</param>
          <param name="kp3">70</param>
          <param name="kp4">60</param>
          <param name="kp5">10</param>
          <param name="kp6">10</param>
          <param name="kp7">10</param>
          <param name="kp_hand">5</param>
          <param name="kd1">2.75</param>
          <param name="kd2">2.5</param>
          <param name="kd3">2.0</param>
          <param name="kd4">2.0</param>
          <param name="kd5">0.7</param>
          <param name="kd6">0.6</param>
          <param name="kd7">0.5</param>
          <param name="kd_hand">0.1</param>
          <param name="can_interface">$(arg can_interface)</param>
          <param name="arm_prefix"></param>
        </xacro:unless>
      </hardware>
      <joint name="openarm_joint1">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_joint2">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_joint3">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_joint4">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">1.570796</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_joint5">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_joint6">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_joint7">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_finger_joint1">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0.044</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
    </ros2_control>
  </xacro:if>
</robot>
