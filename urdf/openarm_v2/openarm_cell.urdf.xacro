<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="openarm_cell">
  <xacro:arg name="ros2_control" default="true"/>
  <!-- Two names for one switch. The hardware is a mock unless one of them is false. -->
  <xacro:arg name="use_fake_hardware" default="unset"/>
  <xacro:arg name="use_mock_hardware" default="${'true' if '$(arg use_fake_hardware)' == 'unset' else '$(arg use_fake_hardware)'}"/>
  <xacro:arg name="cell_hardware_plugin" default=""/>
  <xacro:arg name="hardware_plugin" default="openarm_hardware/OpenArmHW"/>
  <xacro:arg name="can_fd" default="true"/>
  <xacro:arg name="left_can_interface" default="can1"/>
  <xacro:arg name="right_can_interface" default="can0"/>
  <xacro:if value="${'$(arg use_fake_hardware)'.lower() not in ('unset', '$(arg use_mock_hardware)'.lower())}">${xacro.fatal('use_fake_hardware and use_mock_hardware disagree; give only one')}</xacro:if>

  <material name="black">
    <color rgba="0.2 0.2 0.21 1"/>
  </material>

  <material name="paper">
    <color rgba="0.95 0.94 0.9 1"/>
  </material>

  <material name="rubber">
    <color rgba="0.12 0.12 0.12 1"/>
  </material>

  <material name="silver">
    <color rgba="0.8 0.8 0.82 1"/>
  </material>

  <link name="world"/>

  <joint name="openarm_cell_mount_joint" type="fixed">
    <parent link="world"/>
    <child link="openarm_cell"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
  </joint>

  <link name="openarm_cell">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/cell_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/cell_paper.obj"/>
      </geometry>
      <material name="paper"/>
    </visual>
    <collision name="openarm_cell_collision_0">
      <origin xyz="0.425 0 0.975" rpy="0 0 0"/>
      <geometry>
        <box size="0.85 1.1 0.06"/>
      </geometry>
    </collision>
    <collision name="openarm_cell_collision_1">
      <origin xyz="0.425 0 1.8555" rpy="0 0 0"/>
      <geometry>
        <box size="0.85 1.1 0.06"/>
      </geometry>
    </collision>
    <collision name="openarm_cell_collision_2">
      <origin xyz="0.425 0.52 1.415" rpy="0 0 0"/>
      <geometry>
        <box size="0.85 0.06 0.82"/>
      </geometry>
    </collision>
    <collision name="openarm_cell_collision_3">
      <origin xyz="0.425 -0.52 1.415" rpy="0 0 0"/>
      <geometry>
        <box size="0.85 0.06 0.82"/>
      </geometry>
    </collision>
    <collision name="openarm_cell_collision_4">
      <origin xyz="0.85 0 1.415" rpy="0 0 0"/>
      <geometry>
        <box size="0.06 0.98 0.82"/>
      </geometry>
    </collision>
    <collision name="openarm_cell_collision_5">
      <origin xyz="0.03 0 1.5255" rpy="0 0 0"/>
      <geometry>
        <box size="0.06 0.06 0.6"/>
      </geometry>
    </collision>
    <collision name="openarm_cell_collision_6">
      <origin xyz="0.0915 0 1.51925" rpy="0 0 0"/>
      <geometry>
        <box size="0.063 0.08 0.5475"/>
      </geometry>
    </collision>
  </link>

  <gazebo reference="openarm_cell">
    <sensor name="camera_ceiling" type="camera">
      <pose>0.245 0 1.8 0 1.5707963268 0</pose>
      <camera>
        <horizontal_fov>1.60909586255</horizontal_fov>
        <image>
          <width>960</width>
          <height>600</height>
        </image>
      </camera>
    </sensor>
  </gazebo>

  <gazebo reference="openarm_cell">
    <sensor name="camera_head_left" type="camera">
      <pose>0.223 0.0315 1.45 0 1.08210413624 0</pose>
      <camera>
        <horizontal_fov>1.42865356164</horizontal_fov>
        <image>
          <width>1280</width>
          <height>720</height>
        </image>
      </camera>
    </sensor>
  </gazebo>

  <gazebo reference="openarm_cell">
    <sensor name="camera_head_right" type="camera">
      <pose>0.223 -0.0315 1.45 0 1.08210413624 0</pose>
      <camera>
        <horizontal_fov>1.42865356164</horizontal_fov>
        <image>
          <width>1280</width>
          <height>720</height>
        </image>
      </camera>
    </sensor>
  </gazebo>

  <joint name="openarm_lifter_joint" type="prismatic">
    <parent link="openarm_cell"/>
    <child link="openarm_lifter_link"/>
    <origin xyz="0.185 0 1.34" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="0" upper="0.3" effort="3000" velocity="0.1"/>
    <dynamics damping="50" friction="0"/>
  </joint>

  <link name="openarm_lifter_link">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="5"/>
      <inertia ixx="0.1" ixy="0" ixz="0" iyy="0.1" iyz="0" izz="0.1"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/lifter_link_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <collision name="openarm_lifter_link_collision_0">
      <origin xyz="-0.01575 0 0" rpy="0 0 0"/>
      <geometry>
        <box size="0.0915 0.062 0.122"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_base_link_mount_joint" type="fixed">
    <parent link="openarm_lifter_link"/>
    <child link="openarm_left_base_link"/>
    <origin xyz="0 0.031 0" rpy="0 0 0"/>
  </joint>

  <link name="openarm_left_base_link">
    <inertial>
      <origin xyz="-0.002531237481 0.025818554033 -2.7065829e-05" rpy="0 0 0"/>
      <mass value="1.14322849432"/>
      <inertia ixx="0.00113607806226" ixy="3.8148799e-07" ixz="1.091612e-08" iyy="0.00159935208714" iyz="2.752142e-08" izz="0.00075054198086"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/base_link_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/base_link_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="base_link_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/base_link_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint1" type="revolute">
    <parent link="openarm_left_base_link"/>
    <child link="openarm_left_link1"/>
    <origin xyz="0 0.0625 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-3.4907" upper="1.3963" effort="40" velocity="16.754666"/>
    <dynamics damping="1" friction="0.2"/>
  </joint>

  <link name="openarm_left_link1">
    <inertial>
      <origin xyz="0.000900350356 0.044465971689 2.8844102e-05" rpy="0 0 0"/>
      <mass value="1.14166846462"/>
      <inertia ixx="0.00109432120386" ixy="-9.41628674e-06" ixz="4.534222e-08" iyy="0.00075919972816" iyz="-6.667557e-08" izz="0.00067065920102"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link1_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link1_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link1_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link1_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint2" type="revolute">
    <parent link="openarm_left_link1"/>
    <child link="openarm_left_link2"/>
    <origin xyz="0 0.06 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-3.3161" upper="0.17453" effort="40" velocity="16.754666"/>
    <dynamics damping="1" friction="0.2"/>
  </joint>

  <link name="openarm_left_link2">
    <inertial>
      <origin xyz="-0.024718492435 -7.6058e-08 -0.031264310229" rpy="0 0 0"/>
      <mass value="0.277509274601"/>
      <inertia ixx="0.000153588833785" ixy="2.94423e-10" ixz="5.210560768e-06" iyy="0.000113062180226" iyz="-3.75817e-10" izz="8.2299935186e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link2_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link2_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link2_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link2_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint3" type="revolute">
    <parent link="openarm_left_link2"/>
    <child link="openarm_left_link3"/>
    <origin xyz="0 0 -0.06625" rpy="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <limit lower="-1.5708" upper="1.5708" effort="27" velocity="5.445426"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_left_link3">
    <inertial>
      <origin xyz="-0.003008618046 -0.000514813313 -0.109368241429" rpy="0 0 0"/>
      <mass value="1.0738633382"/>
      <inertia ixx="0.00128939636592" ixy="-2.2995105e-07" ixz="-6.76161927e-05" iyy="0.0011401899218" iyz="-1.062608029e-05" izz="0.00055976547868"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link3_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link3_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link3_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link3_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint4" type="revolute">
    <parent link="openarm_left_link3"/>
    <child link="openarm_left_link4"/>
    <origin xyz="0 0 -0.15375" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="2.4435" effort="27" velocity="5.445426"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_left_link4">
    <inertial>
      <origin xyz="-0.003103262438 -0.00136538979 -0.057460137935" rpy="0 0 0"/>
      <mass value="0.634853456683"/>
      <inertia ixx="0.000469003604718" ixy="5.636269103e-06" ixz="-1.778779916e-06" iyy="0.000433926270523" iyz="3.417577978e-06" izz="0.00024521142976"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link4_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link4_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link4_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link4_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint5" type="revolute">
    <parent link="openarm_left_link4"/>
    <child link="openarm_left_link5"/>
    <origin xyz="0 0 -0.0955" rpy="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <limit lower="-1.5708" upper="1.5708" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.04"/>
  </joint>

  <link name="openarm_left_link5">
    <inertial>
      <origin xyz="-0.00073718858 0.000412406544 -0.047093829077" rpy="0 0 0"/>
      <mass value="0.615658802617"/>
      <inertia ixx="0.000279653368753" ixy="-3.3174529e-06" ixz="7.68097311e-07" iyy="0.00033459962312" iyz="1.49934409e-07" izz="0.000176662464388"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link5_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="link5_left_collision_01">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_hull_1_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="link5_left_collision_02">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_hull_2_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint6" type="revolute">
    <parent link="openarm_left_link5"/>
    <child link="openarm_left_link6"/>
    <origin xyz="0 0 -0.1205" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.7854" upper="0.7854" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.04"/>
  </joint>

  <link name="openarm_left_link6">
    <inertial>
      <origin xyz="2.2743842e-05 -0.000686496021 5.4400049e-05" rpy="0 0 0"/>
      <mass value="0.475202773188"/>
      <inertia ixx="0.000179275941447" ixy="-6.5843935e-08" ixz="-3.3710117e-08" iyy="0.000136247512759" iyz="-3.322536e-08" izz="0.000135340695937"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link6_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link6_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link6_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link6_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_joint7" type="revolute">
    <parent link="openarm_left_link6"/>
    <child link="openarm_left_ee_base_link"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-1.5708" upper="1.5708" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.04"/>
  </joint>

  <link name="openarm_left_ee_base_link">
    <inertial>
      <origin xyz="0.0137902 -0.0084073 -0.05938" rpy="0 0 0"/>
      <mass value="0.52832"/>
      <inertia ixx="0.00021911" ixy="-4.1683e-06" ixz="1.4043e-06" iyy="0.00015627" iyz="1.5124e-06" izz="0.0001659"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_base_link_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_base_link_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="ee_base_link_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_base_link_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <gazebo reference="openarm_left_ee_base_link">
    <sensor name="camera_wrist_left" type="camera">
      <pose>0.023 0.0182 -0.10236 -2.1008711536 1.14244746263 -2.14309831142</pose>
      <camera>
        <horizontal_fov>1.60909586255</horizontal_fov>
        <image>
          <width>960</width>
          <height>600</height>
        </image>
      </camera>
    </sensor>
  </gazebo>

  <joint name="openarm_left_finger_joint1" type="revolute">
    <parent link="openarm_left_ee_base_link"/>
    <child link="openarm_left_ee_link1"/>
    <origin xyz="-0.00143 -0.018 -0.068" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="0" upper="0.7854" effort="7" velocity="20.943946"/>
    <dynamics damping="2" friction="0"/>
  </joint>

  <link name="openarm_left_ee_link1">
    <inertial>
      <origin xyz="-0.012499091173 -0.001765927899 -0.024166319389" rpy="0 0 0"/>
      <mass value="0.125979047367"/>
      <inertia ixx="3.61105363397e-05" ixy="-1.3588020829e-06" ixz="7.1391634163e-06" iyy="3.62137424319e-05" iyz="3.6034378869e-06" izz="1.74958961633e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_rubber_mirrored.obj"/>
      </geometry>
      <material name="rubber"/>
    </visual>
    <collision name="finger_inner_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="finger_inner_left_collision_01">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_1_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="finger_inner_left_collision_02">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_2_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="finger_inner_left_collision_03">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_3_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_finger_joint2" type="revolute">
    <parent link="openarm_left_ee_base_link"/>
    <child link="openarm_left_ee_link2"/>
    <origin xyz="-0.00143 0.018 -0.068" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="0.7854" effort="7" velocity="20.943946"/>
    <dynamics damping="2" friction="0"/>
    <mimic joint="openarm_left_finger_joint1" multiplier="1" offset="0"/>
  </joint>

  <link name="openarm_left_ee_link2">
    <inertial>
      <origin xyz="-0.012796 0.0020183 -0.026792" rpy="0 0 0"/>
      <mass value="0.11372"/>
      <inertia ixx="3.4565e-05" ixy="1.3392e-06" ixz="7.1576e-06" iyy="3.5306e-05" iyz="-3.7172e-06" izz="1.6571e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_silver_mirrored.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_black_mirrored.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_rubber_mirrored.obj"/>
      </geometry>
      <material name="rubber"/>
    </visual>
    <collision name="finger_outer_left_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_0_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="finger_outer_left_collision_01">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_1_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="finger_outer_left_collision_02">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_2_mirrored.obj"/>
      </geometry>
    </collision>
    <collision name="finger_outer_left_collision_03">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_3_mirrored.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_left_grasp_frame_joint" type="fixed">
    <parent link="openarm_left_ee_base_link"/>
    <child link="openarm_left_grasp_frame"/>
    <origin xyz="-0.00143 0 -0.138" rpy="0 1.5707963268 0"/>
  </joint>

  <link name="openarm_left_grasp_frame">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
  </link>

  <joint name="openarm_right_base_link_mount_joint" type="fixed">
    <parent link="openarm_lifter_link"/>
    <child link="openarm_right_base_link"/>
    <origin xyz="0 -0.031 0" rpy="0 0 0"/>
  </joint>

  <link name="openarm_right_base_link">
    <inertial>
      <origin xyz="-0.002531237481 -0.025818554033 -2.7065829e-05" rpy="0 0 0"/>
      <mass value="1.14322849432"/>
      <inertia ixx="0.00113607806226" ixy="-3.8148799e-07" ixz="1.091612e-08" iyy="0.00159935208714" iyz="-2.752142e-08" izz="0.00075054198086"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/base_link_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/base_link_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="base_link_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/base_link_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint1" type="revolute">
    <parent link="openarm_right_base_link"/>
    <child link="openarm_right_link1"/>
    <origin xyz="0 -0.0625 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1.3963" upper="3.4907" effort="40" velocity="16.754666"/>
    <dynamics damping="1" friction="0.2"/>
  </joint>

  <link name="openarm_right_link1">
    <inertial>
      <origin xyz="0.000900350356 -0.044465971689 2.8844102e-05" rpy="0 0 0"/>
      <mass value="1.14166846462"/>
      <inertia ixx="0.00109432120386" ixy="9.41628674e-06" ixz="4.534222e-08" iyy="0.00075919972816" iyz="6.667557e-08" izz="0.00067065920102"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link1_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link1_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link1_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link1_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint2" type="revolute">
    <parent link="openarm_right_link1"/>
    <child link="openarm_right_link2"/>
    <origin xyz="0 -0.06 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-0.17453" upper="3.3161" effort="40" velocity="16.754666"/>
    <dynamics damping="1" friction="0.2"/>
  </joint>

  <link name="openarm_right_link2">
    <inertial>
      <origin xyz="-0.024718492435 7.6058e-08 -0.031264310229" rpy="0 0 0"/>
      <mass value="0.277509274601"/>
      <inertia ixx="0.000153588833785" ixy="-2.94423e-10" ixz="5.210560768e-06" iyy="0.000113062180226" iyz="3.75817e-10" izz="8.2299935186e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link2_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link2_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link2_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link2_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint3" type="revolute">
    <parent link="openarm_right_link2"/>
    <child link="openarm_right_link3"/>
    <origin xyz="0 0 -0.06625" rpy="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <limit lower="-1.5708" upper="1.5708" effort="27" velocity="5.445426"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_right_link3">
    <inertial>
      <origin xyz="-0.003008618046 -0.000514813313 -0.109368241429" rpy="0 0 0"/>
      <mass value="1.0738633382"/>
      <inertia ixx="0.00128939636592" ixy="-2.2995105e-07" ixz="-6.76161927e-05" iyy="0.0011401899218" iyz="-1.062608029e-05" izz="0.00055976547868"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link3_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link3_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link3_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link3_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint4" type="revolute">
    <parent link="openarm_right_link3"/>
    <child link="openarm_right_link4"/>
    <origin xyz="0 0 -0.15375" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="2.4435" effort="27" velocity="5.445426"/>
    <dynamics damping="0.9" friction="0.1"/>
  </joint>

  <link name="openarm_right_link4">
    <inertial>
      <origin xyz="-0.003103262438 -0.00136538979 -0.057460137935" rpy="0 0 0"/>
      <mass value="0.634853456683"/>
      <inertia ixx="0.000469003604718" ixy="5.636269103e-06" ixz="-1.778779916e-06" iyy="0.000433926270523" iyz="3.417577978e-06" izz="0.00024521142976"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link4_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link4_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link4_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link4_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint5" type="revolute">
    <parent link="openarm_right_link4"/>
    <child link="openarm_right_link5"/>
    <origin xyz="0 0 -0.0955" rpy="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <limit lower="-1.5708" upper="1.5708" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.04"/>
  </joint>

  <link name="openarm_right_link5">
    <inertial>
      <origin xyz="-0.00073718858 -0.000412406544 -0.047093829077" rpy="0 0 0"/>
      <mass value="0.615658802617"/>
      <inertia ixx="0.000279653368753" ixy="3.3174529e-06" ixz="7.68097311e-07" iyy="0.00033459962312" iyz="-1.49934409e-07" izz="0.000176662464388"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link5_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_hull_0.obj"/>
      </geometry>
    </collision>
    <collision name="link5_right_collision_01">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_hull_1.obj"/>
      </geometry>
    </collision>
    <collision name="link5_right_collision_02">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link5_hull_2.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint6" type="revolute">
    <parent link="openarm_right_link5"/>
    <child link="openarm_right_link6"/>
    <origin xyz="0 0 -0.1205" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.7854" upper="0.7854" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.04"/>
  </joint>

  <link name="openarm_right_link6">
    <inertial>
      <origin xyz="2.2743842e-05 0.000686496021 5.4400049e-05" rpy="0 0 0"/>
      <mass value="0.475202773188"/>
      <inertia ixx="0.000179275941447" ixy="6.5843935e-08" ixz="-3.3710117e-08" iyy="0.000136247512759" iyz="3.322536e-08" izz="0.000135340695937"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link6_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link6_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="link6_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/link6_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_joint7" type="revolute">
    <parent link="openarm_right_link6"/>
    <child link="openarm_right_ee_base_link"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-1.5708" upper="1.5708" effort="7" velocity="20.943946"/>
    <dynamics damping="0.9" friction="0.04"/>
  </joint>

  <link name="openarm_right_ee_base_link">
    <inertial>
      <origin xyz="0.0137902 0.0084073 -0.05938" rpy="0 0 0"/>
      <mass value="0.52832"/>
      <inertia ixx="0.00021911" ixy="4.1683e-06" ixz="1.4043e-06" iyy="0.00015627" iyz="-1.5124e-06" izz="0.0001659"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_base_link_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_base_link_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <collision name="ee_base_link_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_base_link_hull_0.obj"/>
      </geometry>
    </collision>
  </link>

  <gazebo reference="openarm_right_ee_base_link">
    <sensor name="camera_wrist_right" type="camera">
      <pose>0.023 -0.0182 -0.10236 2.1008711536 1.14244746263 2.14309831142</pose>
      <camera>
        <horizontal_fov>1.60909586255</horizontal_fov>
        <image>
          <width>960</width>
          <height>600</height>
        </image>
      </camera>
    </sensor>
  </gazebo>

  <joint name="openarm_right_finger_joint1" type="revolute">
    <parent link="openarm_right_ee_base_link"/>
    <child link="openarm_right_ee_link1"/>
    <origin xyz="-0.00143 0.018 -0.068" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-0.7854" upper="0" effort="7" velocity="20.943946"/>
    <dynamics damping="2" friction="0"/>
  </joint>

  <link name="openarm_right_ee_link1">
    <inertial>
      <origin xyz="-0.012499091173 0.001765927899 -0.024166319389" rpy="0 0 0"/>
      <mass value="0.125979047367"/>
      <inertia ixx="3.61105363397e-05" ixy="1.3588020829e-06" ixz="7.1391634163e-06" iyy="3.62137424319e-05" iyz="-3.6034378869e-06" izz="1.74958961633e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_rubber.obj"/>
      </geometry>
      <material name="rubber"/>
    </visual>
    <collision name="finger_inner_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_0.obj"/>
      </geometry>
    </collision>
    <collision name="finger_inner_right_collision_01">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_1.obj"/>
      </geometry>
    </collision>
    <collision name="finger_inner_right_collision_02">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_2.obj"/>
      </geometry>
    </collision>
    <collision name="finger_inner_right_collision_03">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_inner_finger_hull_3.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_finger_joint2" type="revolute">
    <parent link="openarm_right_ee_base_link"/>
    <child link="openarm_right_ee_link2"/>
    <origin xyz="-0.00143 -0.018 -0.068" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.7854" upper="0" effort="7" velocity="20.943946"/>
    <dynamics damping="2" friction="0"/>
    <mimic joint="openarm_right_finger_joint1" multiplier="1" offset="0"/>
  </joint>

  <link name="openarm_right_ee_link2">
    <inertial>
      <origin xyz="-0.012796 -0.0020183 -0.026792" rpy="0 0 0"/>
      <mass value="0.11372"/>
      <inertia ixx="3.4565e-05" ixy="-1.3392e-06" ixz="7.1576e-06" iyy="3.5306e-05" iyz="3.7172e-06" izz="1.6571e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_silver.obj"/>
      </geometry>
      <material name="silver"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_black.obj"/>
      </geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_rubber.obj"/>
      </geometry>
      <material name="rubber"/>
    </visual>
    <collision name="finger_outer_right_collision_00">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_0.obj"/>
      </geometry>
    </collision>
    <collision name="finger_outer_right_collision_01">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_1.obj"/>
      </geometry>
    </collision>
    <collision name="finger_outer_right_collision_02">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_2.obj"/>
      </geometry>
    </collision>
    <collision name="finger_outer_right_collision_03">
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <geometry>
        <mesh filename="package://openarm_v2/meshes/ee_outer_finger_hull_3.obj"/>
      </geometry>
    </collision>
  </link>

  <joint name="openarm_right_grasp_frame_joint" type="fixed">
    <parent link="openarm_right_ee_base_link"/>
    <child link="openarm_right_grasp_frame"/>
    <origin xyz="-0.00143 0 -0.138" rpy="0 1.5707963268 0"/>
  </joint>

  <link name="openarm_right_grasp_frame">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
  </link>

  <xacro:if value="$(arg ros2_control)">
    <ros2_control name="openarm_hardware_interface" type="system">
      <hardware>
        <xacro:if value="$(arg use_mock_hardware)">
          <plugin>mock_components/GenericSystem</plugin>
        </xacro:if>
        <xacro:unless value="$(arg use_mock_hardware)">
          <xacro:if value="${not '$(arg cell_hardware_plugin)'}">${xacro.fatal('real hardware was asked for, but the description names no plugin; give cell_hardware_plugin:=PLUGIN')}</xacro:if>
          <plugin>$(arg cell_hardware_plugin)</plugin>
        </xacro:unless>
      </hardware>
      <joint name="openarm_lifter_joint">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
    </ros2_control>
  </xacro:if>

  <xacro:if value="$(arg ros2_control)">
    <ros2_control name="openarm_left_hardware_interface" type="system">
      <hardware>
        <xacro:if value="$(arg use_mock_hardware)">
          <plugin>mock_components/GenericSystem</plugin>
        </xacro:if>
        <xacro:unless value="$(arg use_mock_hardware)">
          <plugin>$(arg hardware_plugin)</plugin>
          <param name="arm_type">v20</param>
          <param name="hand">true</param>
          <param name="can_fd">$(arg can_fd)</param>
          <param name="ee_type">pinch_gripper</param>
          <param name="kp1">70</param>
          <param name="kp2">70</param>
          <param name="kp3">70</param>
          <param name="kp4">60</param>
          <param name="kp5">10</param>
          <param name="kp6">10</param>
          <param name="kp7">10</param>
          <param name="kd1">2.75</param>
          <param name="kd2">2.5</param>
          <param name="kd3">2.0</param>
          <param name="kd4">2.0</param>
          <param name="kd5">0.7</param>
          <param name="kd6">0.6</param>
          <param name="kd7">0.5</param>
          <param name="can_interface">$(arg left_can_interface)</param>
          <param name="arm_prefix">left_</param>
        </xacro:unless>
      </hardware>
      <joint name="openarm_left_joint1">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_joint2">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_joint3">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_joint4">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">1.570796</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_joint5">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_joint6">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_joint7">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_left_finger_joint1">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0.7854</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
    </ros2_control>
  </xacro:if>

  <xacro:if value="$(arg ros2_control)">
    <ros2_control name="openarm_right_hardware_interface" type="system">
      <hardware>
        <xacro:if value="$(arg use_mock_hardware)">
          <plugin>mock_components/GenericSystem</plugin>
        </xacro:if>
        <xacro:unless value="$(arg use_mock_hardware)">
          <plugin>$(arg hardware_plugin)</plugin>
          <param name="arm_type">v20</param>
          <param name="hand">true</param>
          <param name="can_fd">$(arg can_fd)</param>
          <param name="ee_type">pinch_gripper</param>
          <param name="kp1">70</param>
          <param name="kp2">70</param>
          <param name="kp3">70</param>
          <param name="kp4">60</param>
          <param name="kp5">10</param>
          <param name="kp6">10</param>
          <param name="kp7">10</param>
          <param name="kd1">2.75</param>
          <param name="kd2">2.5</param>
          <param name="kd3">2.0</param>
          <param name="kd4">2.0</param>
          <param name="kd5">0.7</param>
          <param name="kd6">0.6</param>
          <param name="kd7">0.5</param>
          <param name="can_interface">$(arg right_can_interface)</param>
          <param name="arm_prefix">right_</param>
        </xacro:unless>
      </hardware>
      <joint name="openarm_right_joint1">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_joint2">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_joint3">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_joint4">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">1.570796</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_joint5">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_joint6">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_joint7">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">0</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
      <joint name="openarm_right_finger_joint1">
        <command_interface name="position"/>
        <command_interface name="velocity"/>
        <command_interface name="effort"/>
        <state_interface name="position">
          <param name="initial_value">-0.7854</param>
        </state_interface>
        <state_interface name="velocity"/>
        <state_interface name="effort"/>
      </joint>
    </ros2_control>
  </xacro:if>
</robot>
