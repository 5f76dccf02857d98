<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<mujoco model="openarm_left_mjx">
  <compiler angle="radian" meshdir="meshes" autolimits="true"/>
  <option timestep="0.001" integrator="Euler" cone="pyramidal" impratio="10" ls_iterations="20"/>

  <default>
    <default class="robot">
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
        <geom type="mesh" group="3" rgba="0.9 0.45 0.1 0.5" contype="0" conaffinity="1"/>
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
    <material name="rubber" rgba="0.12 0.12 0.12 1"/>
    <material name="silver" rgba="0.8 0.8 0.82 1"/>
    <mesh name="base_link_black_mirrored" file="base_link_black_mirrored.obj" inertia="shell"/>
    <mesh name="base_link_silver_mirrored" file="base_link_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link1_black_mirrored" file="link1_black_mirrored.obj" inertia="shell"/>
    <mesh name="link1_silver_mirrored" file="link1_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link2_black_mirrored" file="link2_black_mirrored.obj" inertia="shell"/>
    <mesh name="link2_silver_mirrored" file="link2_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link3_black" file="link3_black.obj" inertia="shell"/>
    <mesh name="link3_silver" file="link3_silver.obj" inertia="shell"/>
    <mesh name="link4_black" file="link4_black.obj" inertia="shell"/>
    <mesh name="link4_silver" file="link4_silver.obj" inertia="shell"/>
    <mesh name="link5_black_mirrored" file="link5_black_mirrored.obj" inertia="shell"/>
    <mesh name="link5_silver_mirrored" file="link5_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link6_black_mirrored" file="link6_black_mirrored.obj" inertia="shell"/>
    <mesh name="link6_silver_mirrored" file="link6_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_base_link_black_mirrored" file="ee_base_link_black_mirrored.obj" inertia="shell"/>
    <mesh name="ee_base_link_silver_mirrored" file="ee_base_link_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_silver_mirrored" file="ee_inner_finger_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_black_mirrored" file="ee_inner_finger_black_mirrored.obj" inertia="shell"/>
    <mesh name="ee_inner_finger_rubber_mirrored" file="ee_inner_finger_rubber_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_silver_mirrored" file="ee_outer_finger_silver_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_black_mirrored" file="ee_outer_finger_black_mirrored.obj" inertia="shell"/>
    <mesh name="ee_outer_finger_rubber_mirrored" file="ee_outer_finger_rubber_mirrored.obj" inertia="shell"/>
  </asset>

  <worldbody>
    <body name="openarm_left_base_link" childclass="robot">
      <inertial pos="-0.002531237481 0.025818554033 -2.7065829e-05" mass="1.14322849432" fullinertia="0.00113607806226 0.00159935208714 0.00075054198086 3.8148799e-07 1.091612e-08 2.752142e-08"/>
      <geom class="visual" mesh="base_link_black_mirrored" material="black"/>
      <geom class="visual" mesh="base_link_silver_mirrored" material="silver"/>
      <geom name="base_link_left_collision_00" class="collision_arm" type="box" size="0.049 0.03125 0.061" pos="0 0.03125 0"/>
      <body name="openarm_left_link1" pos="0 0.0625 0">
        <inertial pos="0.000900350356 0.044465971689 2.8844102e-05" mass="1.14166846462" fullinertia="0.00109432120386 0.00075919972816 0.00067065920102 -9.41628674e-06 4.534222e-08 -6.667557e-08"/>
        <joint name="openarm_left_joint1" class="motor_DM8009P" axis="0 1 0" range="-3.4907 1.3963"/>
        <geom class="visual" mesh="link1_black_mirrored" material="black"/>
        <geom class="visual" mesh="link1_silver_mirrored" material="silver"/>
        <geom name="link1_left_collision_00" class="collision_arm" type="box" size="0.0474265 0.05425 0.048886" pos="0.0015735 0.05475 0.000114" conaffinity="0"/>
        <body name="openarm_left_link2" pos="0 0.06 0">
          <inertial pos="-0.024718492435 -7.6058e-08 -0.031264310229" mass="0.277509274601" fullinertia="0.000153588833785 0.000113062180226 8.2299935186e-05 2.94423e-10 5.210560768e-06 -3.75817e-10"/>
          <joint name="openarm_left_joint2" class="motor_DM8009P" axis="-1 0 0" range="-3.3161 0.17453"/>
          <geom class="visual" mesh="link2_black_mirrored" material="black"/>
          <geom class="visual" mesh="link2_silver_mirrored" material="silver"/>
          <geom name="link2_left_collision_00" class="collision_arm" type="box" size="0.041743 0.0488965 0.057625" pos="-0.007257 9.85e-05 -0.008625" conaffinity="0"/>
          <body name="openarm_left_link3" pos="0 0 -0.06625">
            <inertial pos="-0.003008618046 -0.000514813313 -0.109368241429" mass="1.0738633382" fullinertia="0.00128939636592 0.0011401899218 0.00055976547868 -2.2995105e-07 -6.76161927e-05 -1.062608029e-05"/>
            <joint name="openarm_left_joint3" class="motor_DM4340" axis="0 0 -1" range="-1.5708 1.5708"/>
            <geom class="visual" mesh="link3_black" material="black"/>
            <geom class="visual" mesh="link3_silver" material="silver"/>
            <geom name="link3_left_collision_00" class="collision_arm" type="box" size="0.038606 0.03675 0.0908985" pos="-0.003894 0.00425 -0.0904485" conaffinity="0"/>
            <body name="openarm_left_link4" pos="0 0 -0.15375">
              <inertial pos="-0.003103262438 -0.00136538979 -0.057460137935" mass="0.634853456683" fullinertia="0.000469003604718 0.000433926270523 0.00024521142976 5.636269103e-06 -1.778779916e-06 3.417577978e-06"/>
              <joint name="openarm_left_joint4" class="motor_DM4340" axis="0 -1 0" range="0 2.4435"/>
              <geom class="visual" mesh="link4_black" material="black"/>
              <geom class="visual" mesh="link4_silver" material="silver"/>
              <geom name="link4_left_collision_00" class="collision_arm" type="box" size="0.037499 0.0391 0.0625975" pos="-0.005001 0 -0.0341025" conaffinity="0"/>
              <body name="openarm_left_link5" pos="0 0 -0.0955">
                <inertial pos="-0.00073718858 0.000412406544 -0.047093829077" mass="0.615658802617" fullinertia="0.000279653368753 0.00033459962312 0.000176662464388 -3.3174529e-06 7.68097311e-07 1.49934409e-07"/>
                <joint name="openarm_left_joint5" class="motor_DM4310" axis="0 0 -1" range="-1.5708 1.5708"/>
                <geom class="visual" mesh="link5_black_mirrored" material="black"/>
                <geom class="visual" mesh="link5_silver_mirrored" material="silver"/>
                <geom name="link5_left_collision_00" class="collision_arm" type="box" size="0.033469 0.00825 0.0625" pos="2e-05 -0.02925 -0.068" conaffinity="0"/>
                <geom name="link5_left_collision_01" class="collision_arm" type="box" size="0.033319 0.00825 0.0625" pos="-0.00017 0.02925 -0.068" conaffinity="0"/>
                <geom name="link5_left_collision_02" class="collision_arm" type="box" size="0.03786 0.021 0.0431345" pos="-4.4e-05 0 -0.0431345" conaffinity="0"/>
                <body name="openarm_left_link6" pos="0 0 -0.1205">
                  <inertial pos="2.2743842e-05 -0.000686496021 5.4400049e-05" mass="0.475202773188" fullinertia="0.000179275941447 0.000136247512759 0.000135340695937 -6.5843935e-08 -3.3710117e-08 -3.322536e-08"/>
                  <joint name="openarm_left_joint6" class="motor_DM4310" axis="0 -1 0" range="-0.7854 0.7854"/>
                  <geom class="visual" mesh="link6_black_mirrored" material="black"/>
                  <geom class="visual" mesh="link6_silver_mirrored" material="silver"/>
                  <geom name="link6_left_collision_00" class="collision_arm" type="box" size="0.033 0.0375 0.0285" pos="-0.005 0 0" conaffinity="0"/>
                  <body name="openarm_left_ee_base_link">
                    <inertial pos="0.0137902 -0.0084073 -0.05938" mass="0.52832" fullinertia="0.00021911 0.00015627 0.0001659 -4.1683e-06 1.4043e-06 1.5124e-06"/>
                    <joint name="openarm_left_joint7" class="motor_DM4310" axis="1 0 0" range="-1.5708 1.5708"/>
                    <geom class="visual" mesh="ee_base_link_black_mirrored" material="black"/>
                    <geom class="visual" mesh="ee_base_link_silver_mirrored" material="silver"/>
                    <geom name="ee_base_link_left_collision_00" class="collision_arm" type="box" size="0.0385 0.0494115 0.035719" pos="0.0066 0.0029115 -0.075219"/>
                    <site name="left_ee_control_point" size="0.01" rgba="0 1 0 1"/>
                    <camera name="camera_wrist_left" pos="0.023 0.0182 -0.10236" quat="0.676209577822 -0.206738015037 -0.049325275616 -0.705384304607" fovy="66" resolution="960 600"/>
                    <body name="openarm_left_ee_inner_finger" pos="-0.00143 -0.018 -0.068">
                      <inertial pos="-0.012499091173 -0.001765927899 -0.024166319389" mass="0.125979047367" fullinertia="3.61105363397e-05 3.62137424319e-05 1.74958961633e-05 -1.3588020829e-06 7.1391634163e-06 3.6034378869e-06"/>
                      <joint name="openarm_left_finger_joint1" class="finger" axis="-1 0 0" range="0 0.7854"/>
                      <geom class="visual" mesh="ee_inner_finger_silver_mirrored" material="silver"/>
                      <geom class="visual" mesh="ee_inner_finger_black_mirrored" material="black"/>
                      <geom class="visual" mesh="ee_inner_finger_rubber_mirrored" material="rubber"/>
                      <geom name="finger_inner_left_collision_00" class="pad" type="box" size="0.0275 0.00425 0.0060405" pos="0 0.01375 -0.0958595" quat="0 1 0 0"/>
                      <geom name="finger_inner_left_collision_01" class="collision_finger" type="box" size="0.017832 0.0068905 0.019032" pos="0.009668 0.001153444695 -0.084795856182" quat="0.226585000891 -0.973991394916 0 0"/>
                      <geom name="finger_inner_left_collision_02" class="collision_finger" type="box" size="0.027 0.0090175 0.01" pos="0.0005 -0.0072175 -0.06" quat="0 1 0 0"/>
                      <geom name="finger_inner_left_collision_03" class="collision_finger" type="box" size="0.012 0.016233 0.033808" pos="-0.0145 -0.00408028787 -0.017849726606" quat="0.089980271884 0.995943547934 0 0"/>
                    </body>
                    <body name="openarm_left_ee_outer_finger" pos="-0.00143 0.018 -0.068">
                      <inertial pos="-0.012796 0.0020183 -0.026792" mass="0.11372" fullinertia="3.4565e-05 3.5306e-05 1.6571e-05 1.3392e-06 7.1576e-06 -3.7172e-06"/>
                      <joint name="openarm_left_finger_joint2" class="finger" axis="1 0 0" range="0 0.7854"/>
                      <geom class="visual" mesh="ee_outer_finger_silver_mirrored" material="silver"/>
                      <geom class="visual" mesh="ee_outer_finger_black_mirrored" material="black"/>
                      <geom class="visual" mesh="ee_outer_finger_rubber_mirrored" material="rubber"/>
                      <geom name="finger_outer_left_collision_00" class="pad" type="box" size="0.0275 0.00425 0.0060405" pos="0 -0.01375 -0.0958595" quat="0 0 1 0"/>
                      <geom name="finger_outer_left_collision_01" class="collision_finger" type="box" size="0.017832 0.0068905 0.019032" pos="0.009668 -0.001153444695 -0.084795856182" quat="0 0 0.973991394916 -0.226585000891"/>
                      <geom name="finger_outer_left_collision_02" class="collision_finger" type="box" size="0.027 0.0090175 0.01" pos="0.0005 0.0072175 -0.06" quat="0 0 1 0"/>
                      <geom name="finger_outer_left_collision_03" class="collision_finger" type="box" size="0.012 0.016233 0.033808" pos="-0.0145 0.00408028787 -0.017849726606" quat="0 0 0.995943547934 0.089980271884"/>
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
  </worldbody>

  <contact>
    <exclude body1="openarm_left_base_link" body2="openarm_left_link1"/>
    <exclude body1="openarm_left_link1" body2="openarm_left_link2"/>
    <exclude body1="openarm_left_link2" body2="openarm_left_link3"/>
    <exclude body1="openarm_left_link3" body2="openarm_left_link4"/>
    <exclude body1="openarm_left_link4" body2="openarm_left_link5"/>
    <exclude body1="openarm_left_link5" body2="openarm_left_link6"/>
    <exclude body1="openarm_left_link6" body2="openarm_left_ee_base_link"/>
    <exclude body1="openarm_left_ee_base_link" body2="openarm_left_ee_inner_finger"/>
    <exclude body1="openarm_left_ee_base_link" body2="openarm_left_ee_outer_finger"/>
  </contact>

  <equality>
    <joint name="openarm_left_ee_finger_joint_mimic" joint1="openarm_left_finger_joint2" joint2="openarm_left_finger_joint1" polycoef="0 1 0 0 0" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
  </equality>

  <actuator>
    <position name="left_joint1_ctrl" class="motor_DM8009P" joint="openarm_left_joint1" ctrlrange="-3.4907 1.3963"/>
    <position name="left_joint2_ctrl" class="motor_DM8009P" joint="openarm_left_joint2" ctrlrange="-3.3161 0.17453"/>
    <position name="left_joint3_ctrl" class="motor_DM4340" joint="openarm_left_joint3" ctrlrange="-1.5708 1.5708"/>
    <position name="left_joint4_ctrl" class="motor_DM4340" joint="openarm_left_joint4" ctrlrange="0 2.4435"/>
    <position name="left_joint5_ctrl" class="motor_DM4310" joint="openarm_left_joint5" ctrlrange="-1.5708 1.5708"/>
    <position name="left_joint6_ctrl" class="motor_DM4310" joint="openarm_left_joint6" ctrlrange="-0.7854 0.7854"/>
    <position name="left_joint7_ctrl" class="motor_DM4310" joint="openarm_left_joint7" ctrlrange="-1.5708 1.5708"/>
    <position name="left_finger1_ctrl" class="finger" joint="openarm_left_finger_joint1" ctrlrange="0 0.7854"/>
  </actuator>

  <keyframe>
    <key name="home" qpos="0 0 0 1.570796 0 0 0 0.7854 0.7854" ctrl="0 0 0 1.570796 0 0 0 0.7854"/>
  </keyframe>
</mujoco>
