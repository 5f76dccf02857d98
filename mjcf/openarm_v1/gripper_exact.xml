<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<mujoco model="gripper_exact">
  <compiler angle="radian" meshdir="meshes" autolimits="true" inertiafromgeom="false"/>
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="10"/>

  <default>
    <default class="robot">
      <default class="finger">
        <joint type="slide" damping="9" margin="-1e-07" solreflimit="0.004 1" solimplimit="0.999 0.9999 0.0001"/>
      </default>
      <default class="visual">
        <geom type="mesh" contype="0" conaffinity="0" group="2"/>
      </default>
      <default class="collision">
        <geom type="mesh" group="3" rgba="0.9 0.45 0.1 0.5"/>
        <default class="pad">
          <!-- With priority, the pad's friction and stiffness count, whatever it touches. -->
          <geom condim="4" priority="1" friction="1 0.01" solref="0.004 1" solimp="0.9 0.9999 0.00005" rgba="0.1 0.7 0.3 0.7"/>
        </default>
      </default>
    </default>
  </default>

  <asset>
    <material name="black" rgba="0.2 0.2 0.21 1"/>
    <material name="silver" rgba="0.8 0.8 0.82 1"/>
    <mesh name="hand_silver" file="hand_silver.obj" inertia="shell"/>
    <mesh name="hand_hull_0" file="hand_hull_0.obj" inertia="shell"/>
    <mesh name="right_finger_silver" file="right_finger_silver.obj" inertia="shell"/>
    <mesh name="right_finger_black" file="right_finger_black.obj" inertia="shell"/>
    <mesh name="right_finger_hull_1" file="right_finger_hull_1.obj" inertia="shell"/>
    <mesh name="right_finger_hull_2" file="right_finger_hull_2.obj" inertia="shell"/>
    <mesh name="right_finger_hull_3" file="right_finger_hull_3.obj" inertia="shell"/>
    <mesh name="left_finger_silver" file="left_finger_silver.obj" inertia="shell"/>
    <mesh name="left_finger_black" file="left_finger_black.obj" inertia="shell"/>
    <mesh name="left_finger_hull_1" file="left_finger_hull_1.obj" inertia="shell"/>
    <mesh name="left_finger_hull_2" file="left_finger_hull_2.obj" inertia="shell"/>
    <mesh name="left_finger_hull_3" file="left_finger_hull_3.obj" inertia="shell"/>
    <mesh name="crank_silver" file="crank_silver.obj" inertia="shell"/>
    <mesh name="right_finger_rod_silver" file="right_finger_rod_silver.obj" inertia="shell"/>
    <mesh name="left_finger_rod_silver" file="left_finger_rod_silver.obj" inertia="shell"/>
  </asset>

  <worldbody>
    <body name="hand" childclass="robot">
      <inertial pos="0 0 0.005353885667" mass="0.120558009809" diaginertia="0.000241757606202 1.7964605098e-05 0.000247036663604"/>
      <geom class="visual" mesh="hand_silver" material="silver"/>
      <geom name="hand_collision_0" class="collision" mesh="hand_hull_0"/>
      <body name="hand_tcp" pos="0 0 0.09">
        <inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>
      </body>
      <body name="right_finger" pos="0 -0.005 0.015">
        <inertial pos="0.003746173691 -0.012512433377 0.013811297601" mass="0.0723050336414" fullinertia="3.15478729023e-05 3.99848765852e-05 1.71339962392e-05 2.772589189e-07 3.62745507e-06 -3.9560315118e-06"/>
        <joint name="finger_joint1" class="finger" axis="0 -1 0" range="0 0.044"/>
        <geom class="visual" mesh="right_finger_silver" material="silver"/>
        <geom class="visual" mesh="right_finger_black" material="black"/>
        <geom name="right_finger_pad_0" class="pad" type="box" size="0.009 0.002999 0.005" pos="0 0.002 0.0775"/>
        <geom name="right_finger_collision_0" class="collision" mesh="right_finger_hull_1"/>
        <geom name="right_finger_collision_1" class="collision" mesh="right_finger_hull_2"/>
        <geom name="right_finger_collision_2" class="collision" mesh="right_finger_hull_3"/>
        <site name="right_finger_pivot" pos="0.0186 -0.0135 -0.0031" size="0.002" rgba="0.5 0.5 0.5 1" group="4"/>
      </body>
      <body name="left_finger" pos="0 0.005 0.015">
        <inertial pos="-0.003746173691 0.012512433377 0.013811297601" mass="0.0723050336414" fullinertia="3.15478729023e-05 3.99848765852e-05 1.71339962392e-05 2.772589189e-07 -3.62745507e-06 3.9560315118e-06"/>
        <joint name="finger_joint2" class="finger" axis="0 1 0" range="0 0.044"/>
        <geom class="visual" mesh="left_finger_silver" material="silver"/>
        <geom class="visual" mesh="left_finger_black" material="black"/>
        <geom name="left_finger_pad_0" class="pad" type="box" size="0.009 0.002999 0.005" pos="0 -0.002 0.0775"/>
        <geom name="left_finger_collision_0" class="collision" mesh="left_finger_hull_1"/>
        <geom name="left_finger_collision_1" class="collision" mesh="left_finger_hull_2"/>
        <geom name="left_finger_collision_2" class="collision" mesh="left_finger_hull_3"/>
        <site name="left_finger_pivot" pos="-0.0186 0.0135 -0.0031" size="0.002" rgba="0.5 0.5 0.5 1" group="4"/>
      </body>
      <body name="crank">
        <inertial pos="0 0 0.004058739291" mass="0.0479720944576" fullinertia="5.2416551684e-06 3.47298687182e-05 3.71516834828e-05 -8.3191037962e-06 0 0"/>
        <joint name="crank_joint" axis="0 0 -1" range="0 1.05839835024" armature="0.002" actuatorfrcrange="-7 7"/>
        <geom class="visual" mesh="crank_silver" quat="0.86321163748 0 0 0.504842221807" material="silver"/>
        <body name="right_finger_rod" pos="0.038687776344 0.010161494098 0.0109">
          <inertial pos="-0.010043888171 -0.014330747048 0.0005" mass="0.0040354876863" fullinertia="6.08333831254e-07 3.36549987044e-07 9.27658700523e-07 -3.74383777657e-07 -2.061938613e-09 -2.94200018e-09"/>
          <joint name="right_finger_rod_joint" axis="0 0 -1"/>
          <geom class="visual" mesh="right_finger_rod_silver" pos="-0.016479517772 0.036447571863 -0.0109" quat="0.985191707179 0 0 -0.17145640876" material="silver"/>
          <site name="right_finger_rod_end" pos="-0.020087776344 -0.028661494098 0.001" size="0.002" rgba="0.5 0.5 0.5 1" group="4"/>
        </body>
        <body name="left_finger_rod" pos="-0.038687776344 -0.010161494098 0.0109">
          <inertial pos="0.010043888171 0.014330747048 0.0005" mass="0.0040354876863" fullinertia="6.08333831254e-07 3.36549987044e-07 9.27658700523e-07 -3.74383777657e-07 2.061938613e-09 2.94200018e-09"/>
          <joint name="left_finger_rod_joint" axis="0 0 -1"/>
          <geom class="visual" mesh="left_finger_rod_silver" pos="0.016479517772 -0.036447571863 -0.0109" quat="0.985191707179 0 0 -0.17145640876" material="silver"/>
          <site name="left_finger_rod_end" pos="0.020087776344 0.028661494098 0.001" size="0.002" rgba="0.5 0.5 0.5 1" group="4"/>
        </body>
      </body>
    </body>
  </worldbody>

  <contact>
    <exclude body1="hand" body2="right_finger"/>
    <exclude body1="hand" body2="left_finger"/>
  </contact>

  <equality>
    <connect site1="right_finger_rod_end" site2="right_finger_pivot" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
    <connect site1="left_finger_rod_end" site2="left_finger_pivot" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
  </equality>

  <actuator>
    <motor name="finger_ctrl" joint="crank_joint" ctrlrange="-7 7" forcerange="-7 7"/>
  </actuator>

  <keyframe>
    <key name="home" qpos="0.044 0.044 1.05839835024 -1.40301390906 -1.40301390906" ctrl="0"/>
    <key name="reference" qpos="0.022 0.022 0.550163250108 -0.563917416955 -0.563917416955" ctrl="0"/>
  </keyframe>
</mujoco>
