<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<mujoco model="openarm_cell">
  <compiler angle="radian" meshdir="meshes" autolimits="true" inertiafromgeom="false"/>
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="10"/>

  <default>
    <default class="robot">
      <default class="motor_lifter">
        <joint type="slide" damping="50"/>
        <position kp="8000" kv="4000" forcerange="-3000 3000"/>
      </default>
      <default class="motor_DM8009P">
        <joint armature="0.0081" damping="1" frictionloss="0.2"/>
        <position kp="230" kv="2.7" forcerange="-40 40"/>
      </default>
      <default class="motor_DM4340">
        <joint armature="0.16" damping="0.9" frictionloss="0.1"/>
        <position kp="190" kv="2.2" forcerange="-27 27"/>
      </default>
      <default class="motor_DM4310">
        <joint armature="0.01" damping="0.9" frictionloss="0.04"/>
        <position kp="30" kv="1.5" forcerange="-7 7"/>
      </default>
      <default class="finger">
        <joint armature="0.01" damping="2" solreflimit="0.004 1" solimplimit="0.999 0.9999 0.0001"/>
        <!-- g = 0.7854 rad / 0.7854 rad; kp = 30 g^2; kv = 0.2 g^2; force = 7 N m / 1. -->
        <position kp="30" kv="0.2" forcerange="-7 7"/>
      </default>
      <default class="visual">
        <geom type="mesh" contype="0" conaffinity="0" group="2"/>
      </default>
      <default class="collision">
        <geom type="mesh" group="3" rgba="0.9 0.45 0.1 0.5"/>
        <default class="collision_arm">
          <geom priority="1" solref="0.005 1"/>
        </default>
        <default class="collision_finger">
          <geom condim="4" priority="1" friction="1 0.01 0.0001" solref="0.005 1"/>
        </default>
        <default class="pad">
          <!-- With priority, the pad's friction and stiffness count, whatever it touches. -->
          <geom condim="4" priority="1" friction="1 0.01" solref="0.004 1" solimp="0.9 0.9999 0.00005" rgba="0.1 0.7 0.3 0.7"/>
        </default>
      </default>
    </default>
  </default>

  <asset>
    <material name="black" rgba="0.2 0.2 0.21 1"/>
    <material name="paper" rgba="0.95 0.94 0.9 1"/>
    <material name="rubber" rgba="0.12 0.12 0.12 1"/>
    <material name="silver" rgba="0.8 0.8 0.82 1"/>
    <mesh name="cell_black" file="cell_black.obj" inertia="shell"/>
    <mesh name="cell_paper" file="cell_paper.obj" inertia="shell"/>
    <mesh name="lifter_link_black" file="lifter_link_black.obj" inertia="shell"/>
    <mesh name="base_link_black_mirrored" file="base_link_black_mirrored.obj" inertia="shell"/>
    <mesh name="base_link_silver_mirrored" file="base_link_silver_mirrored.obj" inertia="shell"/>
    <mesh name="base_link_hull_0_mirrored" file="base_link_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="link1_black_mirrored" file="link1_black_mirrored.obj" inertia="shell"/>
    <mesh name="link1_silver_mirrored" file="link1_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link1_hull_0_mirrored" file="link1_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="link2_black_mirrored" file="link2_black_mirrored.obj" inertia="shell"/>
    <mesh name="link2_silver_mirrored" file="link2_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link2_hull_0_mirrored" file="link2_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="link3_black" file="link3_black.obj" inertia="shell"/>
    <mesh name="link3_silver" file="link3_silver.obj" inertia="shell"/>
    <mesh name="link3_hull_0" file="link3_hull_0.obj" inertia="shell"/>
    <mesh name="link4_black" file="link4_black.obj" inertia="shell"/>
    <mesh name="link4_silver" file="link4_silver.obj" inertia="shell"/>
    <mesh name="link4_hull_0" file="link4_hull_0.obj" inertia="shell"/>
    <mesh name="link5_black_mirrored" file="link5_black_mirrored.obj" inertia="shell"/>
    <mesh name="link5_silver_mirrored" file="link5_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link5_hull_0_mirrored" file="link5_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="link5_hull_1_mirrored" file="link5_hull_1_mirrored.obj" inertia="shell"/>
    <mesh name="link5_hull_2_mirrored" file="link5_hull_2_mirrored.obj" inertia="shell"/>
    <mesh name="link6_black_mirrored" file="link6_black_mirrored.obj" inertia="shell"/>
    <mesh name="link6_silver_mirrored" file="link6_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link6_hull_0_mirrored" file="link6_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="ee_base_link_black_mirrored" file="ee_base_link_black_mirrored.obj" inertia="shell"/>
    <mesh name="ee_base_link_silver_mirrored" file="ee_base_link_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_base_link_hull_0_mirrored" file="ee_base_link_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_silver_mirrored" file="ee_inner_finger_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_black_mirrored" file="ee_inner_finger_black_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_rubber_mirrored" file="ee_inner_finger_rubber_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_0_mirrored" file="ee_inner_finger_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_1_mirrored" file="ee_inner_finger_hull_1_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_2_mirrored" file="ee_inner_finger_hull_2_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_3_mirrored" file="ee_inner_finger_hull_3_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_silver_mirrored" file="ee_outer_finger_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_black_mirrored" file="ee_outer_finger_black_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_rubber_mirrored" file="ee_outer_finger_rubber_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_0_mirrored" file="ee_outer_finger_hull_0_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_1_mirrored" file="ee_outer_finger_hull_1_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_2_mirrored" file="ee_outer_finger_hull_2_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_3_mirrored" file="ee_outer_finger_hull_3_mirrored.obj" inertia="shell"/>
    <mesh name="base_link_black" file="base_link_black.obj" inertia="shell"/>
    <mesh name="base_link_silver" file="base_link_silver.obj" inertia="shell"/>
    <mesh name="base_link_hull_0" file="base_link_hull_0.obj" inertia="shell"/>
    <mesh name="link1_black" file="link1_black.obj" inertia="shell"/>
    <mesh name="link1_silver" file="link1_silver.obj" inertia="shell"/>
    <mesh name="link1_hull_0" file="link1_hull_0.obj" inertia="shell"/>
    <mesh name="link2_black" file="link2_black.obj" inertia="shell"/>
    <mesh name="link2_silver" file="link2_silver.obj" inertia="shell"/>
    <mesh name="link2_hull_0" file="link2_hull_0.obj" inertia="shell"/>
    <mesh name="link5_black" file="link5_black.obj" inertia="shell"/>
    <mesh name="link5_silver" file="link5_silver.obj" inertia="shell"/>
    <mesh name="link5_hull_0" file="link5_hull_0.obj" inertia="shell"/>
    <mesh name="link5_hull_1" file="link5_hull_1.obj" inertia="shell"/>
    <mesh name="link5_hull_2" file="link5_hull_2.obj" inertia="shell"/>
    <mesh name="link6_black" file="link6_black.obj" inertia="shell"/>
    <mesh name="link6_silver" file="link6_silver.obj" inertia="shell"/>
    <mesh name="link6_hull_0" file="link6_hull_0.obj" inertia="shell"/>
    <mesh name="ee_base_link_black" file="ee_base_link_black.obj" inertia="shell"/>
    <mesh name="ee_base_link_silver" file="ee_base_link_silver.obj" inertia="shell"/>
    <mesh name="ee_base_link_hull_0" file="ee_base_link_hull_0.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_silver" file="ee_inner_finger_silver.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_black" file="ee_inner_finger_black.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_rubber" file="ee_inner_finger_rubber.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_0" file="ee_inner_finger_hull_0.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_1" file="ee_inner_finger_hull_1.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_2" file="ee_inner_finger_hull_2.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_hull_3" file="ee_inner_finger_hull_3.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_silver" file="ee_outer_finger_silver.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_black" file="ee_outer_finger_black.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_rubber" file="ee_outer_finger_rubber.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_0" file="ee_outer_finger_hull_0.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_1" file="ee_outer_finger_hull_1.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_2" file="ee_outer_finger_hull_2.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_hull_3" file="ee_outer_finger_hull_3.obj" inertia="shell"/>
  </asset>

  <worldbody>
    <body name="openarm_cell" childclass="robot">
      <inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>
      <geom class="visual" mesh="cell_black" material="black"/>
      <geom class="visual" mesh="cell_paper" material="paper"/>
      <geom name="openarm_cell_collision_0" class="collision_arm" type="box" size="0.425 0.55 0.03" pos="0.425 0 0.975"/>
      <geom name="openarm_cell_collision_1" class="collision_arm" type="box" size="0.425 0.55 0.03" pos="0.425 0 1.8555"/>
      <geom name="openarm_cell_collision_2" class="collision_arm" type="box" size="0.425 0.03 0.41" pos="0.425 0.52 1.415"/>
      <geom name="openarm_cell_collision_3" class="collision_arm" type="box" size="0.425 0.03 0.41" pos="0.425 -0.52 1.415"/>
      <geom name="openarm_cell_collision_4" class="collision_arm" type="box" size="0.03 0.49 0.41" pos="0.85 0 1.415"/>
      <geom name="openarm_cell_collision_5" class="collision_arm" type="box" size="0.03 0.03 0.3" pos="0.03 0 1.5255"/>
      <geom name="openarm_cell_collision_6" class="collision_arm" type="box" size="0.0315 0.04 0.27375" pos="0.0915 0 1.51925"/>
      <camera name="camera_ceiling" pos="0.245 0 1.8" quat="0.707106781187 0 0 -0.707106781187" fovy="66" resolution="960 600"/>
      <camera name="camera_head_left" pos="0.223 0.0315 1.45" quat="0.686102687806 0.171064612896 -0.171064612896 -0.686102687806" fovy="52" resolution="1280 720"/>
      <camera name="camera_head_right" pos="0.223 -0.0315 1.45" quat="0.686102687806 0.171064612896 -0.171064612896 -0.686102687806" fovy="52" resolution="1280 720"/>
      <body name="openarm_lifter_link" pos="0.185 0 1.34">
        <inertial pos="0 0 0" mass="5" diaginertia="0.1 0.1 0.1"/>
        <joint name="openarm_lifter_joint" class="motor_lifter" axis="0 0 1" range="0 0.3"/>
        <geom class="visual" mesh="lifter_link_black" material="black"/>
        <geom name="openarm_lifter_link_collision_0" class="collision_arm" type="box" size="0.04575 0.031 0.061" pos="-0.01575 0 0"/>
        <site name="arm_origin" size="0.02" rgba="1 0.8 0 1" group="4"/>
        <body name="openarm_left_base_link" pos="0 0.031 0">
          <inertial pos="-0.002531237481 0.025818554033 -2.7065829e-05" mass="1.14322849432" fullinertia="0.00113607806226 0.00159935208714 0.00075054198086 3.8148799e-07 1.091612e-08 2.752142e-08"/>
          <geom class="visual" mesh="base_link_black_mirrored" material="black"/>
          <geom class="visual" mesh="base_link_silver_mirrored" material="silver"/>
          <geom name="base_link_left_collision_00" class="collision_arm" mesh="base_link_hull_0_mirrored"/>
          <body name="openarm_left_link1" pos="0 0.0625 0">
            <inertial pos="0.000900350356 0.044465971689 2.8844102e-05" mass="1.14166846462" fullinertia="0.00109432120386 0.00075919972816 0.00067065920102 -9.41628674e-06 4.534222e-08 -6.667557e-08"/>
            <joint name="openarm_left_joint1" class="motor_DM8009P" axis="0 1 0" range="-3.4907 1.3963"/>
            <geom class="visual" mesh="link1_black_mirrored" material="black"/>
            <geom class="visual" mesh="link1_silver_mirrored" material="silver"/>
            <geom name="link1_left_collision_00" class="collision_arm" mesh="link1_hull_0_mirrored"/>
            <body name="openarm_left_link2" pos="0 0.06 0">
              <inertial pos="-0.024718492435 -7.6058e-08 -0.031264310229" mass="0.277509274601" fullinertia="0.000153588833785 0.000113062180226 8.2299935186e-05 2.94423e-10 5.210560768e-06 -3.75817e-10"/>
              <joint name="openarm_left_joint2" class="motor_DM8009P" axis="-1 0 0" range="-3.3161 0.17453"/>
              <geom class="visual" mesh="link2_black_mirrored" material="black"/>
              <geom class="visual" mesh="link2_silver_mirrored" material="silver"/>
              <geom name="link2_left_collision_00" class="collision_arm" mesh="link2_hull_0_mirrored"/>
              <body name="openarm_left_link3" pos="0 0 -0.06625">
                <inertial pos="-0.003008618046 -0.000514813313 -0.109368241429" mass="1.0738633382" fullinertia="0.00128939636592 0.0011401899218 0.00055976547868 -2.2995105e-07 -6.76161927e-05 -1.062608029e-05"/>
                <joint name="openarm_left_joint3" class="motor_DM4340" axis="0 0 -1" range="-1.5708 1.5708"/>
                <geom class="visual" mesh="link3_black" material="black"/>
                <geom class="visual" mesh="link3_silver" material="silver"/>
                <geom name="link3_left_collision_00" class="collision_arm" mesh="link3_hull_0"/>
                <body name="openarm_left_link4" pos="0 0 -0.15375">
                  <inertial pos="-0.003103262438 -0.00136538979 -0.057460137935" mass="0.634853456683" fullinertia="0.000469003604718 0.000433926270523 0.00024521142976 5.636269103e-06 -1.778779916e-06 3.417577978e-06"/>
                  <joint name="openarm_left_joint4" class="motor_DM4340" axis="0 -1 0" range="0 2.4435"/>
                  <geom class="visual" mesh="link4_black" material="black"/>
                  <geom class="visual" mesh="link4_silver" material="silver"/>
                  <geom name="link4_left_collision_00" class="collision_arm" mesh="link4_hull_0"/>
                  <body name="openarm_left_link5" pos="0 0 -0.0955">
                    <inertial pos="-0.00073718858 0.000412406544 -0.047093829077" mass="0.615658802617" fullinertia="0.000279653368753 0.00033459962312 0.000176662464388 -3.3174529e-06 7.68097311e-07 1.49934409e-07"/>
                    <joint name="openarm_left_joint5" class="motor_DM4310" axis="0 0 -1" range="-1.5708 1.5708"/>
                    <geom class="visual" mesh="link5_black_mirrored" material="black"/>
                    <geom class="visual" mesh="link5_silver_mirrored" material="silver"/>
                    <geom name="link5_left_collision_00" class="collision_arm" mesh="link5_hull_0_mirrored"/>
                    <geom name="link5_left_collision_01" class="collision_arm" mesh="link5_hull_1_mirrored"/>
                    <geom name="link5_left_collision_02" class="collision_arm" mesh="link5_hull_2_mirrored"/>
                    <body name="openarm_left_link6" pos="0 0 -0.1205">
                      <inertial pos="2.2743842e-05 -0.000686496021 5.4400049e-05" mass="0.475202773188" fullinertia="0.000179275941447 0.000136247512759 0.000135340695937 -6.5843935e-08 -3.3710117e-08 -3.322536e-08"/>
                      <joint name="openarm_left_joint6" class="motor_DM4310" axis="0 -1 0" range="-0.7854 0.7854"/>
                      <geom class="visual" mesh="link6_black_mirrored" material="black"/>
                      <geom class="visual" mesh="link6_silver_mirrored" material="silver"/>
                      <geom name="link6_left_collision_00" class="collision_arm" mesh="link6_hull_0_mirrored"/>
                      <body name="openarm_left_ee_base_link">
                        <inertial pos="0.0137902 -0.0084073 -0.05938" mass="0.52832" fullinertia="0.00021911 0.00015627 0.0001659 -4.1683e-06 1.4043e-06 1.5124e-06"/>
                        <joint name="openarm_left_joint7" class="motor_DM4310" axis="1 0 0" range="-1.5708 1.5708"/>
                        <geom class="visual" mesh="ee_base_link_black_mirrored" material="black"/>
                        <geom class="visual" mesh="ee_base_link_silver_mirrored" material="silver"/>
                        <geom name="ee_base_link_left_collision_00" class="collision_arm" mesh="ee_base_link_hull_0_mirrored"/>
                        <site name="left_ee_control_point" size="0.01" rgba="0 1 0 1"/>
                        <camera name="camera_wrist_left" pos="0.023 0.0182 -0.10236" quat="0.676209577822 -0.206738015037 -0.049325275616 -0.705384304607" fovy="66" resolution="960 600"/>
                        <body name="openarm_left_ee_inner_finger" pos="-0.00143 -0.018 -0.068">
                          <inertial pos="-0.012499091173 -0.001765927899 -0.024166319389" mass="0.125979047367" fullinertia="3.61105363397e-05 3.62137424319e-05 1.74958961633e-05 -1.3588020829e-06 7.1391634163e-06 3.6034378869e-06"/>
                          <joint name="openarm_left_finger_joint1" class="finger" axis="-1 0 0" range="0 0.7854"/>
                          <geom class="visual" mesh="ee_inner_finger_silver_mirrored" material="silver"/>
                          <geom class="visual" mesh="ee_inner_finger_black_mirrored" material="black"/>
                          <geom class="visual" mesh="ee_inner_finger_rubber_mirrored" material="rubber"/>
                          <geom name="finger_inner_left_collision_00" class="pad" mesh="ee_inner_finger_hull_0_mirrored"/>
                          <geom name="finger_inner_left_collision_01" class="collision_finger" mesh="ee_inner_finger_hull_1_mirrored"/>
                          <geom name="finger_inner_left_collision_02" class="collision_finger" mesh="ee_inner_finger_hull_2_mirrored"/>
                          <geom name="finger_inner_left_collision_03" class="collision_finger" mesh="ee_inner_finger_hull_3_mirrored"/>
                        </body>
                        <body name="openarm_left_ee_outer_finger" pos="-0.00143 0.018 -0.068">
                          <inertial pos="-0.012796 0.0020183 -0.026792" mass="0.11372" fullinertia="3.4565e-05 3.5306e-05 1.6571e-05 1.3392e-06 7.1576e-06 -3.7172e-06"/>
                          <joint name="openarm_left_finger_joint2" class="finger" axis="1 0 0" range="0 0.7854"/>
                          <geom class="visual" mesh="ee_outer_finger_silver_mirrored" material="silver"/>
                          <geom class="visual" mesh="ee_outer_finger_black_mirrored" material="black"/>
                          <geom class="visual" mesh="ee_outer_finger_rubber_mirrored" material="rubber"/>
                          <geom name="finger_outer_left_collision_00" class="pad" mesh="ee_outer_finger_hull_0_mirrored"/>
                          <geom name="finger_outer_left_collision_01" class="collision_finger" mesh="ee_outer_finger_hull_1_mirrored"/>
                          <geom name="finger_outer_left_collision_02" class="collision_finger" mesh="ee_outer_finger_hull_2_mirrored"/>
                          <geom name="finger_outer_left_collision_03" class="collision_finger" mesh="ee_outer_finger_hull_3_mirrored"/>
                        </body>
                        <body name="openarm_left_grasp_frame" pos="-0.00143 0 -0.138" quat="0.707106781187 0 0.707106781187 0">
                          <inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
        <body name="openarm_right_base_link" pos="0 -0.031 0">
          <inertial pos="-0.002531237481 -0.025818554033 -2.7065829e-05" mass="1.14322849432" fullinertia="0.00113607806226 0.00159935208714 0.00075054198086 -3.8148799e-07 1.091612e-08 -2.752142e-08"/>
          <geom class="visual" mesh="base_link_black" material="black"/>
          <geom class="visual" mesh="base_link_silver" material="silver"/>
          <geom name="base_link_right_collision_00" class="collision_arm" mesh="base_link_hull_0"/>
          <body name="openarm_right_link1" pos="0 -0.0625 0">
            <inertial pos="0.000900350356 -0.044465971689 2.8844102e-05" mass="1.14166846462" fullinertia="0.00109432120386 0.00075919972816 0.00067065920102 9.41628674e-06 4.534222e-08 6.667557e-08"/>
            <joint name="openarm_right_joint1" class="motor_DM8009P" axis="0 -1 0" range="-1.3963 3.4907"/>
            <geom class="visual" mesh="link1_black" material="black"/>
            <geom class="visual" mesh="link1_silver" material="silver"/>
            <geom name="link1_right_collision_00" class="collision_arm" mesh="link1_hull_0"/>
            <body name="openarm_right_link2" pos="0 -0.06 0">
              <inertial pos="-0.024718492435 7.6058e-08 -0.031264310229" mass="0.277509274601" fullinertia="0.000153588833785 0.000113062180226 8.2299935186e-05 -2.94423e-10 5.210560768e-06 3.75817e-10"/>
              <joint name="openarm_right_joint2" class="motor_DM8009P" axis="-1 0 0" range="-0.17453 3.3161"/>
              <geom class="visual" mesh="link2_black" material="black"/>
              <geom class="visual" mesh="link2_silver" material="silver"/>
              <geom name="link2_right_collision_00" class="collision_arm" mesh="link2_hull_0"/>
              <body name="openarm_right_link3" pos="0 0 -0.06625">
                <inertial pos="-0.003008618046 -0.000514813313 -0.109368241429" mass="1.0738633382" fullinertia="0.00128939636592 0.0011401899218 0.00055976547868 -2.2995105e-07 -6.76161927e-05 -1.062608029e-05"/>
                <joint name="openarm_right_joint3" class="motor_DM4340" axis="0 0 -1" range="-1.5708 1.5708"/>
                <geom class="visual" mesh="link3_black" material="black"/>
                <geom class="visual" mesh="link3_silver" material="silver"/>
                <geom name="link3_right_collision_00" class="collision_arm" mesh="link3_hull_0"/>
                <body name="openarm_right_link4" pos="0 0 -0.15375">
                  <inertial pos="-0.003103262438 -0.00136538979 -0.057460137935" mass="0.634853456683" fullinertia="0.000469003604718 0.000433926270523 0.00024521142976 5.636269103e-06 -1.778779916e-06 3.417577978e-06"/>
                  <joint name="openarm_right_joint4" class="motor_DM4340" axis="0 -1 0" range="0 2.4435"/>
                  <geom class="visual" mesh="link4_black" material="black"/>
                  <geom class="visual" mesh="link4_silver" material="silver"/>
                  <geom name="link4_right_collision_00" class="collision_arm" mesh="link4_hull_0"/>
                  <body name="openarm_right_link5" pos="0 0 -0.0955">
                    <inertial pos="-0.00073718858 -0.000412406544 -0.047093829077" mass="0.615658802617" fullinertia="0.000279653368753 0.00033459962312 0.000176662464388 3.3174529e-06 7.68097311e-07 -1.49934409e-07"/>
                    <joint name="openarm_right_joint5" class="motor_DM4310" axis="0 0 -1" range="-1.5708 1.5708"/>
                    <geom class="visual" mesh="link5_black" material="black"/>
                    <geom class="visual" mesh="link5_silver" material="silver"/>
                    <geom name="link5_right_collision_00" class="collision_arm" mesh="link5_hull_0"/>
                    <geom name="link5_right_collision_01" class="collision_arm" mesh="link5_hull_1"/>
                    <geom name="link5_right_collision_02" class="collision_arm" mesh="link5_hull_2"/>
                    <body name="openarm_right_link6" pos="0 0 -0.1205">
                      <inertial pos="2.2743842e-05 0.000686496021 5.4400049e-05" mass="0.475202773188" fullinertia="0.000179275941447 0.000136247512759 0.000135340695937 6.5843935e-08 -3.3710117e-08 3.322536e-08"/>
                      <joint name="openarm_right_joint6" class="motor_DM4310" axis="0 1 0" range="-0.7854 0.7854"/>
                      <geom class="visual" mesh="link6_black" material="black"/>
                      <geom class="visual" mesh="link6_silver" material="silver"/>
                      <geom name="link6_right_collision_00" class="collision_arm" mesh="link6_hull_0"/>
                      <body name="openarm_right_ee_base_link">
                        <inertial pos="0.0137902 0.0084073 -0.05938" mass="0.52832" fullinertia="0.00021911 0.00015627 0.0001659 4.1683e-06 1.4043e-06 -1.5124e-06"/>
                        <joint name="openarm_right_joint7" class="motor_DM4310" axis="1 0 0" range="-1.5708 1.5708"/>
                        <geom class="visual" mesh="ee_base_link_black" material="black"/>
                        <geom class="visual" mesh="ee_base_link_silver" material="silver"/>
                        <geom name="ee_base_link_right_collision_00" class="collision_arm" mesh="ee_base_link_hull_0"/>
                        <site name="right_ee_control_point" size="0.01" rgba="1 0 0 1"/>
                        <camera name="camera_wrist_right" pos="0.023 -0.0182 -0.10236" quat="0.705384304607 0.049325275616 0.206738015037 -0.676209577822" fovy="66" resolution="960 600"/>
                        <body name="openarm_right_ee_inner_finger" pos="-0.00143 0.018 -0.068">
                          <inertial pos="-0.012499091173 0.001765927899 -0.024166319389" mass="0.125979047367" fullinertia="3.61105363397e-05 3.62137424319e-05 1.74958961633e-05 1.3588020829e-06 7.1391634163e-06 -3.6034378869e-06"/>
                          <joint name="openarm_right_finger_joint1" class="finger" axis="-1 0 0" range="-0.7854 0"/>
                          <geom class="visual" mesh="ee_inner_finger_silver" material="silver"/>
                          <geom class="visual" mesh="ee_inner_finger_black" material="black"/>
                          <geom class="visual" mesh="ee_inner_finger_rubber" material="rubber"/>
                          <geom name="finger_inner_right_collision_00" class="pad" mesh="ee_inner_finger_hull_0"/>
                          <geom name="finger_inner_right_collision_01" class="collision_finger" mesh="ee_inner_finger_hull_1"/>
                          <geom name="finger_inner_right_collision_02" class="collision_finger" mesh="ee_inner_finger_hull_2"/>
                          <geom name="finger_inner_right_collision_03" class="collision_finger" mesh="ee_inner_finger_hull_3"/>
                        </body>
                        <body name="openarm_right_ee_outer_finger" pos="-0.00143 -0.018 -0.068">
                          <inertial pos="-0.012796 -0.0020183 -0.026792" mass="0.11372" fullinertia="3.4565e-05 3.5306e-05 1.6571e-05 -1.3392e-06 7.1576e-06 3.7172e-06"/>
                          <joint name="openarm_right_finger_joint2" class="finger" axis="1 0 0" range="-0.7854 0"/>
                          <geom class="visual" mesh="ee_outer_finger_silver" material="silver"/>
                          <geom class="visual" mesh="ee_outer_finger_black" material="black"/>
                          <geom class="visual" mesh="ee_outer_finger_rubber" material="rubber"/>
                          <geom name="finger_outer_right_collision_00" class="pad" mesh="ee_outer_finger_hull_0"/>
                          <geom name="finger_outer_right_collision_01" class="collision_finger" mesh="ee_outer_finger_hull_1"/>
                          <geom name="finger_outer_right_collision_02" class="collision_finger" mesh="ee_outer_finger_hull_2"/>
                          <geom name="finger_outer_right_collision_03" class="collision_finger" mesh="ee_outer_finger_hull_3"/>
                        </body>
                        <body name="openarm_right_grasp_frame" pos="-0.00143 0 -0.138" quat="0.707106781187 0 0.707106781187 0">
                          <inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <contact>
    <exclude body1="openarm_cell" body2="openarm_lifter_link"/>
    <exclude body1="openarm_cell" body2="openarm_left_base_link"/>
    <exclude body1="openarm_cell" body2="openarm_right_base_link"/>
    <exclude body1="openarm_lifter_link" body2="openarm_left_base_link"/>
    <exclude body1="openarm_lifter_link" body2="openarm_left_link1"/>
    <exclude body1="openarm_lifter_link" body2="openarm_right_base_link"/>
    <exclude body1="openarm_lifter_link" body2="openarm_right_link1"/>
    <exclude body1="openarm_left_base_link" body2="openarm_left_link1"/>
    <exclude body1="openarm_left_base_link" body2="openarm_right_base_link"/>
    <exclude body1="openarm_left_base_link" body2="openarm_right_link1"/>
    <exclude body1="openarm_left_link1" body2="openarm_left_link2"/>
    <exclude body1="openarm_left_link1" body2="openarm_right_base_link"/>
    <exclude body1="openarm_left_link2" body2="openarm_left_link3"/>
    <exclude body1="openarm_left_link3" body2="openarm_left_link4"/>
    <exclude body1="openarm_left_link4" body2="openarm_left_link5"/>
    <exclude body1="openarm_left_link5" body2="openarm_left_link6"/>
    <exclude body1="openarm_left_link6" body2="openarm_left_ee_base_link"/>
    <exclude body1="openarm_left_ee_base_link" body2="openarm_left_ee_inner_finger"/>
    <exclude body1="openarm_left_ee_base_link" body2="openarm_left_ee_outer_finger"/>
    <exclude body1="openarm_right_base_link" body2="openarm_right_link1"/>
    <exclude body1="openarm_right_link1" body2="openarm_right_link2"/>
    <exclude body1="openarm_right_link2" body2="openarm_right_link3"/>
    <exclude body1="openarm_right_link3" body2="openarm_right_link4"/>
    <exclude body1="openarm_right_link4" body2="openarm_right_link5"/>
    <exclude body1="openarm_right_link5" body2="openarm_right_link6"/>
    <exclude body1="openarm_right_link6" body2="openarm_right_ee_base_link"/>
    <exclude body1="openarm_right_ee_base_link" body2="openarm_right_ee_inner_finger"/>
    <exclude body1="openarm_right_ee_base_link" body2="openarm_right_ee_outer_finger"/>
  </contact>

  <equality>
    <joint name="openarm_left_ee_finger_joint_mimic" joint1="openarm_left_finger_joint2" joint2="openarm_left_finger_joint1" polycoef="0 1 0 0 0" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
    <joint name="openarm_right_ee_finger_joint_mimic" joint1="openarm_right_finger_joint2" joint2="openarm_right_finger_joint1" polycoef="0 1 0 0 0" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
  </equality>

  <actuator>
    <position name="lifter_ctrl" class="motor_lifter" joint="openarm_lifter_joint" ctrlrange="0 0.3"/>
    <position name="left_joint1_ctrl" class="motor_DM8009P" joint="openarm_left_joint1" ctrlrange="-3.4907 1.3963"/>
    <position name="left_joint2_ctrl" class="motor_DM8009P" joint="openarm_left_joint2" ctrlrange="-3.3161 0.17453"/>
    <position name="left_joint3_ctrl" class="motor_DM4340" joint="openarm_left_joint3" ctrlrange="-1.5708 1.5708"/>
    <position name="left_joint4_ctrl" class="motor_DM4340" joint="openarm_left_joint4" ctrlrange="0 2.4435"/>
    <position name="left_joint5_ctrl" class="motor_DM4310" joint="openarm_left_joint5" ctrlrange="-1.5708 1.5708"/>
    <position name="left_joint6_ctrl" class="motor_DM4310" joint="openarm_left_joint6" ctrlrange="-0.7854 0.7854"/>
    <position name="left_joint7_ctrl" class="motor_DM4310" joint="openarm_left_joint7" ctrlrange="-1.5708 1.5708"/>
    <position name="left_finger1_ctrl" class="finger" joint="openarm_left_finger_joint1" ctrlrange="0 0.7854"/>
    <position name="right_joint1_ctrl" class="motor_DM8009P" joint="openarm_right_joint1" ctrlrange="-1.3963 3.4907"/>
    <position name="right_joint2_ctrl" class="motor_DM8009P" joint="openarm_right_joint2" ctrlrange="-0.17453 3.3161"/>
    <position name="right_joint3_ctrl" class="motor_DM4340" joint="openarm_right_joint3" ctrlrange="-1.5708 1.5708"/>
    <position name="right_joint4_ctrl" class="motor_DM4340" joint="openarm_right_joint4" ctrlrange="0 2.4435"/>
    <position name="right_joint5_ctrl" class="motor_DM4310" joint="openarm_right_joint5" ctrlrange="-1.5708 1.5708"/>
    <position name="right_joint6_ctrl" class="motor_DM4310" joint="openarm_right_joint6" ctrlrange="-0.7854 0.7854"/>
    <position name="right_joint7_ctrl" class="motor_DM4310" joint="openarm_right_joint7" ctrlrange="-1.5708 1.5708"/>
    <position name="right_finger1_ctrl" class="finger" joint="openarm_right_finger_joint1" ctrlrange="-0.7854 0"/>
  </actuator>

  <keyframe>
    <key name="home" qpos="0 0 0 0 1.570796 0 0 0 0.7854 0.7854 0 0 0 1.570796 0 0 0 -0.7854 -0.7854" ctrl="0 0 0 0 1.570796 0 0 0 0.7854 0 0 0 1.570796 0 0 0 -0.7854"/>
  </keyframe>
</mujoco>
