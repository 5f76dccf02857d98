<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<mujoco model="openarm_bimanual_mjx">
  <compiler angle="radian" meshdir="meshes" autolimits="true"/>
  <option timestep="0.001" integrator="Euler" cone="pyramidal" impratio="10" ls_iterations="20"/>

  <default>
    <default class="robot">
      <default class="motor_DM8009P">
        <joint armature="0.016" damping="1" frictionloss="0.1"/>
        <position kp="230" kv="2.7" forcerange="-40 40"/>
      </default>
      <default class="motor_DM4340">
        <joint armature="0.03" damping="0.9" frictionloss="0.1"/>
        <position kp="190" kv="2.2" forcerange="-27 27"/>
      </default>
      <default class="motor_DM4310">
        <joint armature="0.002" damping="0.9" frictionloss="0.1"/>
        <position kp="30" kv="1.5" forcerange="-7 7"/>
      </default>
      <default class="finger">
        <joint type="slide" armature="0.566" damping="9" margin="-1e-07" solreflimit="0.004 1" solimplimit="0.999 0.9999 0.0001"/>
        <!-- g = 1.0472 rad / 0.044 m; kp = 10 g^2; kv = 0.2 g^2; force = 7 N m / 0.0464337 m. -->
        <position kp="5664" kv="113.3" forcerange="-150.75 150.75"/>
      </default>
      <default class="visual">
        <geom type="mesh" contype="0" conaffinity="0" group="2"/>
      </default>
      <default class="collision">
        <geom type="mesh" group="3" rgba="0.9 0.45 0.1 0.5" contype="0" conaffinity="1"/>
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
    <mesh name="body_link0_black" file="body_link0_black.obj" inertia="shell"/>
    <mesh name="body_link0_silver" file="body_link0_silver.obj" inertia="shell"/>
    <mesh name="link0_black_mirrored" file="link0_black_mirrored.obj" inertia="shell"/>
    <mesh name="link0_silver_mirrored" file="link0_silver_mirrored.obj" inertia="shell"/>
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
    <mesh name="link7_silver_mirrored" file="link7_silver_mirrored.obj" inertia="shell"/>
    <mesh name="link7_black_mirrored" file="link7_black_mirrored.obj" inertia="shell"/>
    <mesh name="hand_silver" file="hand_silver.obj" inertia="shell"/>
    <mesh name="right_finger_silver" file="right_finger_silver.obj" inertia="shell"/>
    <mesh name="right_finger_black" file="right_finger_black.obj" inertia="shell"/>
    <mesh name="left_finger_silver" file="left_finger_silver.obj" inertia="shell"/>
    <mesh name="left_finger_black" file="left_finger_black.obj" inertia="shell"/>
    <mesh name="link0_black" file="link0_black.obj" inertia="shell"/>
    <mesh name="link0_silver" file="link0_silver.obj" inertia="shell"/>
    <mesh name="link1_black" file="link1_black.obj" inertia="shell"/>
    <mesh name="link1_silver" file="link1_silver.obj" inertia="shell"/>
    <mesh name="link2_black" file="link2_black.obj" inertia="shell"/>
    <mesh name="link2_silver" file="link2_silver.obj" inertia="shell"/>
    <mesh name="link5_black" file="link5_black.obj" inertia="shell"/>
    <mesh name="link5_silver" file="link5_silver.obj" inertia="shell"/>
    <mesh name="link6_black" file="link6_black.obj" inertia="shell"/>
    <mesh name="link6_silver" file="link6_silver.obj" inertia="shell"/>
    <mesh name="link7_silver" file="link7_silver.obj" inertia="shell"/>
    <mesh name="link7_black" file="link7_black.obj" inertia="shell"/>
  </asset>

  <worldbody>
    <body name="openarm_body_link0" childclass="robot">
      <inertial pos="-0.016206894902 0 0.244091987626" mass="3.74" diaginertia="0.248946829107 0.253033907704 0.014027177553"/>
      <geom class="visual" mesh="body_link0_black" material="black"/>
      <geom class="visual" mesh="body_link0_silver" material="silver"/>
      <geom name="openarm_body_link0_collision_0" class="collision" type="box" size="0.125 0.095 0.004" pos="-0.03 0 0.004"/>
      <geom name="openarm_body_link0_collision_1" class="collision" type="box" size="0.03 0.03 0.375" pos="0 0 0.383"/>
      <geom name="openarm_body_link0_collision_2" class="collision" type="box" size="0.0913555 0.085 0.10825" pos="-0.0613555 0 0.11675"/>
      <geom name="openarm_body_link0_collision_3" class="collision" type="box" size="0.0768455 0.080059 0.08" pos="-0.0098425 6e-06 0.693"/>
      <site name="arm_origin" pos="0 0 0.697" size="0.02" rgba="1 0.8 0 1" group="4"/>
      <body name="openarm_left_link0" pos="0 0.03 0.697" quat="0.707105482511 -0.707108079859 0 0">
        <inertial pos="-0.000948336282 -0.000158020702 0.030768602876" mass="1.14322849432" fullinertia="0.001128 0.000962 0.00147 4e-06 -3.3e-05 7e-06"/>
        <geom class="visual" mesh="link0_black_mirrored" material="black"/>
        <geom class="visual" mesh="link0_silver_mirrored" material="silver"/>
        <geom name="openarm_left_link0_collision_0" class="collision" type="box" size="0.0493 0.061 0.03125" pos="0 0 0.03125"/>
        <body name="openarm_left_link1" pos="0 0 0.0625">
          <inertial pos="0.001146765791 -3.3199877e-05 0.053952843807" mass="1.14166846462" fullinertia="0.001567 0.001273 0.001016 1e-06 -2.9e-05 -1e-06"/>
          <joint name="openarm_left_joint1" class="motor_DM8009P" axis="0 0 1" range="-3.490659 1.396263"/>
          <geom class="visual" mesh="link1_black_mirrored" material="black"/>
          <geom class="visual" mesh="link1_silver_mirrored" material="silver"/>
          <geom name="openarm_left_link1_collision_0" class="collision" type="box" size="0.0474265 0.048886 0.05425" pos="0.0015735 -0.000114 0.05475" conaffinity="0"/>
          <body name="openarm_left_link2" pos="-0.0301 0 0.06" quat="0.707106781188 -0.707106781185 0 0">
            <inertial pos="0.008396291824 2.0145e-08 0.032566493005" mass="0.277509274601" fullinertia="0.000359 0.000376 0.000232 -1e-06 -0.000109 -1e-06"/>
            <joint name="openarm_left_joint2" class="motor_DM8009P" axis="-1 0 0" range="-3.31612532679 0.174532673205"/>
            <geom class="visual" mesh="link2_black_mirrored" material="black"/>
            <geom class="visual" mesh="link2_silver_mirrored" material="silver"/>
            <geom name="openarm_left_link2_collision_0" class="collision" type="box" size="0.041743 0.0488965 0.057508" pos="0.022843 9.85e-05 0.008742" conaffinity="0"/>
            <body name="openarm_left_link3" pos="0.0301 0 0.06625">
              <inertial pos="-0.0021047521 0.000554908504 0.090474705457" mass="1.0738633382" fullinertia="0.004372 0.004319 0.000661 1e-06 1.1e-05 -3.6e-05"/>
              <joint name="openarm_left_joint3" class="motor_DM4340" axis="0 0 1" range="-1.570796 1.570796"/>
              <geom class="visual" mesh="link3_black" material="black"/>
              <geom class="visual" mesh="link3_silver" material="silver"/>
              <geom name="openarm_left_link3_collision_0" class="collision" type="box" size="0.038606 0.03675 0.0908985" pos="-0.003894 -0.00425 0.0904485" conaffinity="0"/>
              <body name="openarm_left_link4" pos="0 0.0315 0.15375">
                <inertial pos="-0.002900683107 -0.030305758266 0.063396374222" mass="0.634853456683" fullinertia="0.000623 0.000511 0.000334 -1e-06 -1.9e-05 3.8e-05"/>
                <joint name="openarm_left_joint4" class="motor_DM4340" axis="0 1 0" range="0 2.443461"/>
                <geom class="visual" mesh="link4_black" material="black"/>
                <geom class="visual" mesh="link4_silver" material="silver"/>
                <geom name="openarm_left_link4_collision_0" class="collision" type="box" size="0.037499 0.0391 0.0621695" pos="-0.005001 -0.0315 0.0345305" conaffinity="0"/>
                <body name="openarm_left_link5" pos="0 -0.0315 0.0955">
                  <inertial pos="-0.003049665024 -0.000886690246 0.043079803025" mass="0.615658802617" fullinertia="0.000423 0.000445 0.000324 8e-06 6e-06 6e-06"/>
                  <joint name="openarm_left_joint5" class="motor_DM4310" axis="0 0 1" range="-1.570796 1.570796"/>
                  <geom class="visual" mesh="link5_black_mirrored" material="black"/>
                  <geom class="visual" mesh="link5_silver_mirrored" material="silver"/>
                  <geom name="openarm_left_link5_collision_0" class="collision" type="box" size="0.0375 0.037787 0.06525" pos="0 -2.9e-05 0.06525" conaffinity="0"/>
                  <body name="openarm_left_link6" pos="0.0375 0 0.1205">
                    <inertial pos="-0.037136587005 -0.000332305283 -9.4983745e-05" mass="0.475202773188" fullinertia="0.000143 0.000157 0.000159 -1e-06 1e-06 -1e-06"/>
                    <joint name="openarm_left_joint6" class="motor_DM4310" axis="1 0 0" range="-0.785398 0.785398"/>
                    <geom class="visual" mesh="link6_black_mirrored" material="black"/>
                    <geom class="visual" mesh="link6_silver_mirrored" material="silver"/>
                    <geom name="openarm_left_link6_collision_0" class="collision" type="box" size="0.0375 0.033 0.0285" pos="-0.0375 0.005 0" conaffinity="0"/>
                    <body name="openarm_left_link7" pos="-0.0375 0 0">
                      <inertial pos="-7.5906087e-05 -0.003366767986 0.061785108855" mass="0.405497126817" fullinertia="0.000361682436414 0.00033149948012 0.000185152235794 0 0 -7.1412059683e-05"/>
                      <joint name="openarm_left_joint7" class="motor_DM4310" axis="0 -1 0" range="-1.570796 1.570796"/>
                      <geom class="visual" mesh="link7_silver_mirrored" material="silver"/>
                      <geom class="visual" mesh="link7_black_mirrored" material="black"/>
                      <geom name="openarm_left_link7_collision_0" class="collision" type="box" size="0.028465 0.0315 0.03" pos="-3.5e-05 -0.003 0.0655" conaffinity="0"/>
                      <geom name="openarm_left_link7_collision_1" class="collision" type="box" size="0.017455 0.007 0.033" pos="0 -0.0275 0.0155" conaffinity="0"/>
                      <site name="left_ee_control_point" quat="0 1 0 0" size="0.01" rgba="0 1 0 1"/>
                      <body name="openarm_left_hand" pos="0 0 0.1001">
                        <inertial pos="0 0 0.005135233363" mass="0.172565591953" fullinertia="0.000251217635467 5.586064397e-05 0.000291116190829 1.1988983062e-05 0 0"/>
                        <geom class="visual" mesh="hand_silver" material="silver"/>
                        <geom name="openarm_left_hand_collision_0" class="collision" type="box" size="0.028271 0.08406 0.013" pos="0 0 0.0074"/>
                        <body name="openarm_left_hand_tcp" pos="0 0 0.09">
                          <inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>
                        </body>
                        <body name="openarm_left_right_finger" pos="0 -0.005 0.015">
                          <inertial pos="0.004416729812 -0.012146473989 0.013338608881" mass="0.0743227774845" fullinertia="3.28089316027e-05 4.19406608543e-05 1.91520678685e-05 -5.615638281e-07 4.4706239311e-06 -3.4968013277e-06"/>
                          <joint name="openarm_left_finger_joint1" class="finger" axis="0 -1 0" range="0 0.044"/>
                          <geom class="visual" mesh="right_finger_silver" material="silver"/>
                          <geom class="visual" mesh="right_finger_black" material="black"/>
                          <geom name="openarm_left_right_finger_pad_0" class="pad" type="box" size="0.009 0.002999 0.005" pos="0 0.002 0.0775"/>
                          <geom name="openarm_left_right_finger_collision_0" class="collision" type="box" size="0.0305 0.0148985 0.0091515" pos="0 -0.013550810683 0.004998903112" quat="0.99996356948 0.008535790161 0 0"/>
                          <geom name="openarm_left_right_finger_collision_1" class="collision" type="box" size="0.0303125 0.009229 0.0192015" pos="-4.5e-06 -0.016067268102 0.032000403341" quat="0.998307815296 -0.058150717267 0 0"/>
                          <geom name="openarm_left_right_finger_collision_2" class="collision" type="box" size="0.015041 0.004586 0.0122155" pos="2.4e-05 -0.005568415169 0.059549258482" quat="0.979586873957 -0.201021283376 0 0"/>
                        </body>
                        <body name="openarm_left_left_finger" pos="0 0.005 0.015">
                          <inertial pos="-0.004416729812 0.012146473989 0.013338608881" mass="0.0743227774845" fullinertia="3.28089316027e-05 4.19406608543e-05 1.91520678685e-05 -5.615638281e-07 -4.4706239311e-06 3.4968013277e-06"/>
                          <joint name="openarm_left_finger_joint2" class="finger" axis="0 1 0" range="0 0.044"/>
                          <geom class="visual" mesh="left_finger_silver" material="silver"/>
                          <geom class="visual" mesh="left_finger_black" material="black"/>
                          <geom name="openarm_left_left_finger_pad_0" class="pad" type="box" size="0.009 0.002999 0.005" pos="0 -0.002 0.0775"/>
                          <geom name="openarm_left_left_finger_collision_0" class="collision" type="box" size="0.0305 0.0148 0.0089845" pos="0 0.013550929481 0.00499978004" quat="0 0 0.002870751029 0.999995879386"/>
                          <geom name="openarm_left_left_finger_collision_1" class="collision" type="box" size="0.0303125 0.009229 0.0192015" pos="4.5e-06 0.016067268102 0.032000403341" quat="0 0 0.058150717267 -0.998307815296"/>
                          <geom name="openarm_left_left_finger_collision_2" class="collision" type="box" size="0.0150395 0.004586 0.0122155" pos="-2.55e-05 0.005568415169 0.059549258482" quat="0 0 0.201021283376 -0.979586873957"/>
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
      <body name="openarm_right_link0" pos="0 -0.03 0.697" quat="0.707105482511 0.707108079859 0 0">
        <inertial pos="-0.000948336282 0.000158020702 0.030768602876" mass="1.14322849432" fullinertia="0.001128 0.000962 0.00147 -4e-06 -3.3e-05 -7e-06"/>
        <geom class="visual" mesh="link0_black" material="black"/>
        <geom class="visual" mesh="link0_silver" material="silver"/>
        <geom name="openarm_right_link0_collision_0" class="collision" type="box" size="0.0493 0.061 0.03125" pos="0 0 0.03125"/>
        <body name="openarm_right_link1" pos="0 0 0.0625">
          <inertial pos="0.001146765791 3.3199877e-05 0.053952843807" mass="1.14166846462" fullinertia="0.001567 0.001273 0.001016 -1e-06 -2.9e-05 1e-06"/>
          <joint name="openarm_right_joint1" class="motor_DM8009P" axis="0 0 1" range="-1.396263 3.490659"/>
          <geom class="visual" mesh="link1_black" material="black"/>
          <geom class="visual" mesh="link1_silver" material="silver"/>
          <geom name="openarm_right_link1_collision_0" class="collision" type="box" size="0.0474265 0.048886 0.05425" pos="0.0015735 0.000114 0.05475" conaffinity="0"/>
          <body name="openarm_right_link2" pos="-0.0301 0 0.06" quat="0.707106781188 0.707106781185 0 0">
            <inertial pos="0.008396291824 -2.0145e-08 0.032566493005" mass="0.277509274601" fullinertia="0.000359 0.000376 0.000232 1e-06 -0.000109 1e-06"/>
            <joint name="openarm_right_joint2" class="motor_DM8009P" axis="-1 0 0" range="-0.174532673205 3.31612532679"/>
            <geom class="visual" mesh="link2_black" material="black"/>
            <geom class="visual" mesh="link2_silver" material="silver"/>
            <geom name="openarm_right_link2_collision_0" class="collision" type="box" size="0.041743 0.0488965 0.057508" pos="0.022843 -9.85e-05 0.008742" conaffinity="0"/>
            <body name="openarm_right_link3" pos="0.0301 0 0.06625">
              <inertial pos="-0.0021047521 0.000554908504 0.090474705457" mass="1.0738633382" fullinertia="0.004372 0.004319 0.000661 1e-06 1.1e-05 -3.6e-05"/>
              <joint name="openarm_right_joint3" class="motor_DM4340" axis="0 0 1" range="-1.570796 1.570796"/>
              <geom class="visual" mesh="link3_black" material="black"/>
              <geom class="visual" mesh="link3_silver" material="silver"/>
              <geom name="openarm_right_link3_collision_0" class="collision" type="box" size="0.038606 0.03675 0.0908985" pos="-0.003894 -0.00425 0.0904485" conaffinity="0"/>
              <body name="openarm_right_link4" pos="0 0.0315 0.15375">
                <inertial pos="-0.002900683107 -0.030305758266 0.063396374222" mass="0.634853456683" fullinertia="0.000623 0.000511 0.000334 -1e-06 -1.9e-05 3.8e-05"/>
                <joint name="openarm_right_joint4" class="motor_DM4340" axis="0 1 0" range="0 2.443461"/>
                <geom class="visual" mesh="link4_black" material="black"/>
                <geom class="visual" mesh="link4_silver" material="silver"/>
                <geom name="openarm_right_link4_collision_0" class="collision" type="box" size="0.037499 0.0391 0.0621695" pos="-0.005001 -0.0315 0.0345305" conaffinity="0"/>
                <body name="openarm_right_link5" pos="0 -0.0315 0.0955">
                  <inertial pos="-0.003049665024 0.000886690246 0.043079803025" mass="0.615658802617" fullinertia="0.000423 0.000445 0.000324 -8e-06 6e-06 -6e-06"/>
                  <joint name="openarm_right_joint5" class="motor_DM4310" axis="0 0 1" range="-1.570796 1.570796"/>
                  <geom class="visual" mesh="link5_black" material="black"/>
                  <geom class="visual" mesh="link5_silver" material="silver"/>
                  <geom name="openarm_right_link5_collision_0" class="collision" type="box" size="0.0375 0.037787 0.06525" pos="0 2.9e-05 0.06525" conaffinity="0"/>
                  <body name="openarm_right_link6" pos="0.0375 0 0.1205">
                    <inertial pos="-0.037136587005 0.000332305283 -9.4983745e-05" mass="0.475202773188" fullinertia="0.000143 0.000157 0.000159 1e-06 1e-06 1e-06"/>
                    <joint name="openarm_right_joint6" class="motor_DM4310" axis="1 0 0" range="-0.785398 0.785398"/>
                    <geom class="visual" mesh="link6_black" material="black"/>
                    <geom class="visual" mesh="link6_silver" material="silver"/>
                    <geom name="openarm_right_link6_collision_0" class="collision" type="box" size="0.0375 0.033 0.0285" pos="-0.0375 -0.005 0" conaffinity="0"/>
                    <body name="openarm_right_link7" pos="-0.0375 0 0">
                      <inertial pos="-7.5906087e-05 0.003366767986 0.061785108855" mass="0.405497126817" fullinertia="0.000361682436414 0.00033149948012 0.000185152235794 0 0 7.1412059683e-05"/>
                      <joint name="openarm_right_joint7" class="motor_DM4310" axis="0 1 0" range="-1.570796 1.570796"/>
                      <geom class="visual" mesh="link7_silver" material="silver"/>
                      <geom class="visual" mesh="link7_black" material="black"/>
                      <geom name="openarm_right_link7_collision_0" class="collision" type="box" size="0.028465 0.0315 0.03" pos="-3.5e-05 0.003 0.0655" conaffinity="0"/>
                      <geom name="openarm_right_link7_collision_1" class="collision" type="box" size="0.017455 0.007 0.033" pos="0 0.0275 0.0155" conaffinity="0"/>
                      <site name="right_ee_control_point" quat="0 1 0 0" size="0.01" rgba="1 0 0 1"/>
                      <body name="openarm_right_hand" pos="0 0 0.1001">
                        <inertial pos="0 0 0.005135233363" mass="0.172565591953" fullinertia="0.000251217635467 5.586064397e-05 0.000291116190829 1.1988983062e-05 0 0"/>
                        <geom class="visual" mesh="hand_silver" material="silver"/>
                        <geom name="openarm_right_hand_collision_0" class="collision" type="box" size="0.028271 0.08406 0.013" pos="0 0 0.0074"/>
                        <body name="openarm_right_hand_tcp" pos="0 0 0.09">
                          <inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>
                        </body>
                        <body name="openarm_right_right_finger" pos="0 -0.005 0.015">
                          <inertial pos="0.004416729812 -0.012146473989 0.013338608881" mass="0.0743227774845" fullinertia="3.28089316027e-05 4.19406608543e-05 1.91520678685e-05 -5.615638281e-07 4.4706239311e-06 -3.4968013277e-06"/>
                          <joint name="openarm_right_finger_joint1" class="finger" axis="0 -1 0" range="0 0.044"/>
                          <geom class="visual" mesh="right_finger_silver" material="silver"/>
                          <geom class="visual" mesh="right_finger_black" material="black"/>
                          <geom name="openarm_right_right_finger_pad_0" class="pad" type="box" size="0.009 0.002999 0.005" pos="0 0.002 0.0775"/>
                          <geom name="openarm_right_right_finger_collision_0" class="collision" type="box" size="0.0305 0.0148985 0.0091515" pos="0 -0.013550810683 0.004998903112" quat="0.99996356948 0.008535790161 0 0"/>
                          <geom name="openarm_right_right_finger_collision_1" class="collision" type="box" size="0.0303125 0.009229 0.0192015" pos="-4.5e-06 -0.016067268102 0.032000403341" quat="0.998307815296 -0.058150717267 0 0"/>
                          <geom name="openarm_right_right_finger_collision_2" class="collision" type="box" size="0.015041 0.004586 0.0122155" pos="2.4e-05 -0.005568415169 0.059549258482" quat="0.979586873957 -0.201021283376 0 0"/>
                        </body>
                        <body name="openarm_right_left_finger" pos="0 0.005 0.015">
                          <inertial pos="-0.004416729812 0.012146473989 0.013338608881" mass="0.0743227774845" fullinertia="3.28089316027e-05 4.19406608543e-05 1.91520678685e-05 -5.615638281e-07 -4.4706239311e-06 3.4968013277e-06"/>
                          <joint name="openarm_right_finger_joint2" class="finger" axis="0 1 0" range="0 0.044"/>
                          <geom class="visual" mesh="left_finger_silver" material="silver"/>
                          <geom class="visual" mesh="left_finger_black" material="black"/>
                          <geom name="openarm_right_left_finger_pad_0" class="pad" type="box" size="0.009 0.002999 0.005" pos="0 -0.002 0.0775"/>
                          <geom name="openarm_right_left_finger_collision_0" class="collision" type="box" size="0.0305 0.0148 0.0089845" pos="0 0.013550929481 0.00499978004" quat="0 0 0.002870751029 0.999995879386"/>
                          <geom name="openarm_right_left_finger_collision_1" class="collision" type="box" size="0.0303125 0.009229 0.0192015" pos="4.5e-06 0.016067268102 0.032000403341" quat="0 0 0.058150717267 -0.998307815296"/>
                          <geom name="openarm_right_left_finger_collision_2" class="collision" type="box" size="0.0150395 0.004586 0.0122155" pos="-2.55e-05 0.005568415169 0.059549258482" quat="0 0 0.201021283376 -0.979586873957"/>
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
    <site name="world_site"/>
    <camera name="front_camera" mode="track" pos="0 2 0.5" xyaxes="-1 0 0 0 0 1" fovy="90"/>
    <camera name="side_camera" mode="track" pos="-2 0 0.5" xyaxes="0 -1 0 0 0 1" fovy="90"/>
  </worldbody>

  <contact>
    <exclude body1="openarm_body_link0" body2="openarm_left_link0"/>
    <exclude body1="openarm_body_link0" body2="openarm_left_link1"/>
    <exclude body1="openarm_body_link0" body2="openarm_right_link0"/>
    <exclude body1="openarm_body_link0" body2="openarm_right_link1"/>
    <exclude body1="openarm_left_link0" body2="openarm_left_link1"/>
    <exclude body1="openarm_left_link0" body2="openarm_left_link2"/>
    <exclude body1="openarm_left_link0" body2="openarm_left_link3"/>
    <exclude body1="openarm_left_link0" body2="openarm_right_link0"/>
    <exclude body1="openarm_left_link0" body2="openarm_right_link1"/>
    <exclude body1="openarm_left_link1" body2="openarm_left_link2"/>
    <exclude body1="openarm_left_link1" body2="openarm_left_link3"/>
    <exclude body1="openarm_left_link1" body2="openarm_right_link0"/>
    <exclude body1="openarm_left_link2" body2="openarm_left_link3"/>
    <exclude body1="openarm_left_link3" body2="openarm_left_link4"/>
    <exclude body1="openarm_left_link4" body2="openarm_left_link5"/>
    <exclude body1="openarm_left_link5" body2="openarm_left_link6"/>
    <exclude body1="openarm_left_link5" body2="openarm_left_link7"/>
    <exclude body1="openarm_left_link6" body2="openarm_left_link7"/>
    <exclude body1="openarm_left_link6" body2="openarm_left_hand"/>
    <exclude body1="openarm_left_link7" body2="openarm_left_hand"/>
    <exclude body1="openarm_left_link7" body2="openarm_left_right_finger"/>
    <exclude body1="openarm_left_link7" body2="openarm_left_left_finger"/>
    <exclude body1="openarm_left_hand" body2="openarm_left_right_finger"/>
    <exclude body1="openarm_left_hand" body2="openarm_left_left_finger"/>
    <exclude body1="openarm_right_link0" body2="openarm_right_link1"/>
    <exclude body1="openarm_right_link0" body2="openarm_right_link2"/>
    <exclude body1="openarm_right_link0" body2="openarm_right_link3"/>
    <exclude body1="openarm_right_link1" body2="openarm_right_link2"/>
    <exclude body1="openarm_right_link1" body2="openarm_right_link3"/>
    <exclude body1="openarm_right_link2" body2="openarm_right_link3"/>
    <exclude body1="openarm_right_link3" body2="openarm_right_link4"/>
    <exclude body1="openarm_right_link4" body2="openarm_right_link5"/>
    <exclude body1="openarm_right_link5" body2="openarm_right_link6"/>
    <exclude body1="openarm_right_link5" body2="openarm_right_link7"/>
    <exclude body1="openarm_right_link6" body2="openarm_right_link7"/>
    <exclude body1="openarm_right_link6" body2="openarm_right_hand"/>
    <exclude body1="openarm_right_link7" body2="openarm_right_hand"/>
    <exclude body1="openarm_right_link7" body2="openarm_right_right_finger"/>
    <exclude body1="openarm_right_link7" body2="openarm_right_left_finger"/>
    <exclude body1="openarm_right_hand" body2="openarm_right_right_finger"/>
    <exclude body1="openarm_right_hand" body2="openarm_right_left_finger"/>
  </contact>

  <tendon>
    <fixed name="split_left">
      <joint joint="openarm_left_finger_joint1" coef="0.5"/>
      <joint joint="openarm_left_finger_joint2" coef="0.5"/>
    </fixed>
    <fixed name="split_right">
      <joint joint="openarm_right_finger_joint1" coef="0.5"/>
      <joint joint="openarm_right_finger_joint2" coef="0.5"/>
    </fixed>
  </tendon>

  <equality>
    <joint joint1="openarm_left_finger_joint2" joint2="openarm_left_finger_joint1" polycoef="0 1 0 0 0" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
    <joint joint1="openarm_right_finger_joint2" joint2="openarm_right_finger_joint1" polycoef="0 1 0 0 0" solref="0.004 1" solimp="0.999 0.9999 0.0001"/>
  </equality>

  <actuator>
    <position name="left_joint1_ctrl" class="motor_DM8009P" joint="openarm_left_joint1" ctrlrange="-3.490659 1.396263"/>
    <position name="left_joint2_ctrl" class="motor_DM8009P" joint="openarm_left_joint2" ctrlrange="-3.31612532679 0.174532673205"/>
    <position name="left_joint3_ctrl" class="motor_DM4340" joint="openarm_left_joint3" ctrlrange="-1.570796 1.570796"/>
    <position name="left_joint4_ctrl" class="motor_DM4340" joint="openarm_left_joint4" ctrlrange="0 2.443461"/>
    <position name="left_joint5_ctrl" class="motor_DM4310" joint="openarm_left_joint5" ctrlrange="-1.570796 1.570796"/>
    <position name="left_joint6_ctrl" class="motor_DM4310" joint="openarm_left_joint6" ctrlrange="-0.785398 0.785398"/>
    <position name="left_joint7_ctrl" class="motor_DM4310" joint="openarm_left_joint7" ctrlrange="-1.570796 1.570796"/>
    <position name="left_finger1_ctrl" class="finger" tendon="split_left" ctrlrange="-0.005 0.044"/>
    <position name="right_joint1_ctrl" class="motor_DM8009P" joint="openarm_right_joint1" ctrlrange="-1.396263 3.490659"/>
    <position name="right_joint2_ctrl" class="motor_DM8009P" joint="openarm_right_joint2" ctrlrange="-0.174532673205 3.31612532679"/>
    <position name="right_joint3_ctrl" class="motor_DM4340" joint="openarm_right_joint3" ctrlrange="-1.570796 1.570796"/>
    <position name="right_joint4_ctrl" class="motor_DM4340" joint="openarm_right_joint4" ctrlrange="0 2.443461"/>
    <position name="right_joint5_ctrl" class="motor_DM4310" joint="openarm_right_joint5" ctrlrange="-1.570796 1.570796"/>
    <position name="right_joint6_ctrl" class="motor_DM4310" joint="openarm_right_joint6" ctrlrange="-0.785398 0.785398"/>
    <position name="right_joint7_ctrl" class="motor_DM4310" joint="openarm_right_joint7" ctrlrange="-1.570796 1.570796"/>
    <position name="right_finger1_ctrl" class="finger" tendon="split_right" ctrlrange="-0.005 0.044"/>
  </actuator>

  <sensor>
    <framepos name="world_site_pos" objtype="site" objname="world_site"/>
    <framequat name="world_site_quat" objtype="site" objname="world_site"/>
    <framelinvel name="world_site_linvel" objtype="site" objname="world_site"/>
    <frameangvel name="world_site_angvel" objtype="site" objname="world_site"/>
    <velocimeter name="world_site_vel" site="world_site"/>
  </sensor>

  <keyframe>
    <key name="home" qpos="0 0 0 1.570796 0 0 0 0.044 0.044 0 0 0 1.570796 0 0 0 0.044 0.044" ctrl="0 0 0 1.570796 0 0 0 0.044 0 0 0 1.570796 0 0 0 0.044"/>
  </keyframe>
</mujoco>
