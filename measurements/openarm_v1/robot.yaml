# The OpenArm V1: only what somebody measured, looked up or chose. A number without a unit is in SI.
format: 1
name: openarm_v1
license: {text: LICENSE, notice: NOTICE}
source: enactic/openarm_mujoco d4604db8, v1/openarm_bimanual.xml, with its pull request 87
about: >-
  The OpenArm V1 by Enactic, Inc. Link 7, the hand and the fingers are composed from Enactic's weighings and from our
  own reconstruction of the CAD, not from the official STEP file; the table below gives the distance to the published
  values. Links 0 to 6 have no published weighings, so their inertials are the published ones.
yardstick: published.yaml
yardstick_limits: {com: 20 mm}  # more than a reweighing moves one, and less than a wrong frame does
weighings: weighings.csv

cad:
  robot:
    file: ../../cad/openarm_v1/openarm_v1.step
    source: our reconstruction, cad/openarm_v1
    frames:
      link0: {xyz: [0, 0, 0]}
      body_link0: {xyz: [-500 mm, 0, 0]}
    saved_at: {finger_joint1: 44 mm}
    deflection: 0.5 mm

materials:
  silver: {color: [0.8, 0.8, 0.82, 1]}
  black: {color: [0.2, 0.2, 0.21, 1]}
  steel:
    look: silver
    density:
      value: 7700 kg/m3
      uncertainty: 2 %
      source: inferred from the published fastener masses; its uncertainty is assumed
  aluminium:
    look: silver
    density: {value: 2700 kg/m3, uncertainty: 1 %, source: the usual figure for Al 6061; its uncertainty is assumed}
  plastic:
    look: black
    density: {value: 1200 kg/m3, source: a guess for a solid print; the weighings decide the mass}

# A part weighs its `mass`, or else density times volume. With `fit`, the weighings scale that figure.
parts:
  bracket_arm: {select: wrist/J8_A, count: 1, material: aluminium, fit: bracket, link: link7}
  bracket_plate: {select: wrist/J8_B, count: 1, material: aluminium, fit: bracket, link: link7}
  bracket_screws: {select: wrist/M3x6_*, count: 3, material: steel, link: link7, drawn: false}
  wrist_screws: {select: wrist/M3x15_*, count: 6, material: steel, link: link7, drawn: false}
  motor_rear_screws: {select: wrist/M3x8_*, count: 4, material: steel, link: link7, drawn: false}
  motor:
    select: wrist/DM-J4310
    count: 1
    material: black
    mass: {value: 300 g, uncertainty: 5 g, source: the DM-J4310's nominal mass; its uncertainty is assumed}
    basis: datasheet
    link: link7

  rail_support: {select: hand/rail_connector, count: 1, material: steel, fit: rail_support, link: hand}
  support_screws: {select: hand/M3x8_*, count: 6, material: steel, link: hand, drawn: false}
  rail: {select: hand/rail, count: 1, material: steel, fit: rail, link: hand}
  rail_screws: {select: hand/M3x5_*, count: 4, material: steel, link: hand, drawn: false}
  rotor: {select: crank/swivel_rotor, count: 1, material: aluminium, link: hand}
  rotor_screws: {select: crank/M3x8_*, count: 4, material: steel, link: hand, drawn: false}
  left_crank_bearing: {select: crank/bearing_left, count: 1, material: steel, link: hand, drawn: false}
  right_crank_bearing: {select: crank/bearing_right, count: 1, material: steel, link: hand, drawn: false}
  crank_bolts: {select: crank/step_bolt_*, count: 2, material: steel, link: hand}

  left_rod: {select: left/swivel_link, count: 1, material: aluminium, link: {hand: 0.5, left_finger: 0.5}}
  left_slider_bearing: {select: left/bearing, count: 1, material: steel, link: left_finger, drawn: false}
  left_slider_bolt: {select: left/step_bolt, count: 1, material: steel, link: left_finger, drawn: false}
  left_slider: {select: left/slider, count: 1, material: steel, fit: sliders, link: left_finger}
  left_adapter: {select: left/rail_CNC_attachment, count: 1, material: aluminium, link: left_finger}
  left_adapter_screws: {select: left/adapter_screw_*, count: 4, material: steel, link: left_finger, drawn: false}
  left_jaw: {select: left/jaw, count: 1, material: plastic, fit: jaws, link: left_finger}
  left_jaw_screws: {select: left/jaw_screw_*, count: 4, material: steel, link: left_finger, drawn: false}

  right_rod: {select: right/swivel_link, count: 1, material: aluminium, link: {hand: 0.5, right_finger: 0.5}}
  right_slider_bearing: {select: right/bearing, count: 1, material: steel, link: right_finger, drawn: false}
  right_slider_bolt: {select: right/step_bolt, count: 1, material: steel, link: right_finger, drawn: false}
  right_slider: {select: right/slider, count: 1, material: steel, fit: sliders, link: right_finger}
  right_adapter: {select: right/rail_CNC_attachment, count: 1, material: aluminium, link: right_finger}
  right_adapter_screws: {select: right/adapter_screw_*, count: 4, material: steel, link: right_finger, drawn: false}
  right_jaw: {select: right/jaw, count: 1, material: plastic, fit: jaws, link: right_finger}
  right_jaw_screws: {select: right/jaw_screw_*, count: 4, material: steel, link: right_finger, drawn: false}

  pedestal_base:
    link: body_link0
    inertial:
      mass: 3.55 kg
      com: [-0.016235144779588716, 0, 0.2200599432332215]
      tensor: {
        xx: 0.2075723604441514, yy: 0.211633595770921, zz: 0.01311824593236072,
        xy: 0, xz: -0.010241941131037128, yz: 0
      }
  chest_cover:
    link: body_link0
    inertial:
      mass: 0.19 kg
      com: [-0.015679068241911794, -2.2944208582560674e-6, 0.6931117644386743]
      tensor: {
        xx: 1.0166402581690637e-3, yy: 1.0424277622371103e-3, zz: 9.088758527071677e-4,
        xy: 6.707461782878791e-9, xz: -3.381975107165245e-5, yz: 2.700511325334506e-8
      }

# `kp` and `kv` are the simulation's gains, not the real motors'.
motors:
  DM8009P: {
    rated_torque: 20 N m, peak_torque: 40 N m, speed: 16.754666 rad/s, ratio: 9,
    armature: 0.016 kg m2, damping: 1.0, friction: 0.1 N m, kp: 230, kv: 2.7
  }
  DM4340: {
    rated_torque: 9 N m, peak_torque: 27 N m, speed: 5.445426 rad/s, ratio: 40,
    armature: 0.030 kg m2, damping: 0.9, friction: 0.1 N m, kp: 190, kv: 2.2
  }
  DM4310: {
    rated_torque: 3 N m, peak_torque: 7 N m, speed: 20.943946 rad/s, ratio: 10,
    armature: 0.002 kg m2, damping: 0.9, friction: 0.1 N m, kp: 30, kv: 1.5
  }

# The right arm, standing upright. `variants` turns it and mirrors it.
links:
  link0:
    inertial:
      mass: 1.1432284943239561 kg
      com: [-0.0009483362816297526, 0.0001580207020448382, 0.03076860287587199]
      tensor: {xx: 0.001128, yy: 0.000962, zz: 0.00147, xy: -4e-06, xz: -3.3e-05, yz: -7e-06}
    visuals:
      - {parts: {select: arm/link0, without: arm/link0/frame_*}, material: black}
      - {parts: arm/link0/frame_*, material: silver}
    collisions:
      - hull: {}

  link1:
    joint: {
      name: joint1, parent: link0, xyz: [0, 0, 62.5 mm], axis: [0, 0, 1], range: [-1.396263, 3.490659], motor: DM8009P
    }
    inertial:
      mass: 1.1416684646202298 kg
      com: [0.0011467657911800769, 3.319987657026362e-05, 0.05395284380736254]
      tensor: {xx: 0.001567, yy: 0.001273, zz: 0.001016, xy: -1e-06, xz: -2.9e-05, yz: 1e-06}
    visuals:
      - {parts: {select: arm/link1, without: arm/link1/frame_*}, material: black}
      - {parts: arm/link1/frame_*, material: silver}
    collisions:
      - hull: {}

  link2:
    joint: {
      name: joint2, parent: link1, xyz: [-30.1 mm, 0, 60 mm], axis: [-1, 0, 0], range: [-1.745329, 1.745329],
      motor: DM8009P
    }
    inertial:
      mass: 0.2775092746011571 kg
      com: [0.00839629182351943, -2.0145102027597523e-08, 0.03256649300522363]
      tensor: {xx: 0.000359, yy: 0.000376, zz: 0.000232, xy: 1e-06, xz: -0.000109, yz: 1e-06}
    visuals:
      - {parts: {select: arm/link2, without: arm/link2/frame_*}, material: black}
      - {parts: arm/link2/frame_*, material: silver}
    collisions:
      - hull: {}

  link3:
    joint: {
      name: joint3, parent: link2, xyz: [30.1 mm, 0, 66.25 mm], axis: [0, 0, 1], range: [-1.570796, 1.570796],
      motor: DM4340
    }
    inertial:
      mass: 1.073863338202347 kg
      com: [-0.002104752099628911, 0.0005549085042607548, 0.09047470545721961]
      tensor: {xx: 0.004372, yy: 0.004319, zz: 0.000661, xy: 1e-06, xz: 1.1e-05, yz: -3.6e-05}
    visuals:
      - {parts: {select: arm/link3, without: arm/link3/frame_*}, material: black}
      - {parts: arm/link3/frame_*, material: silver}
    collisions:
      - hull: {}

  link4:
    joint: {
      name: joint4, parent: link3, xyz: [0, 31.5 mm, 153.75 mm], axis: [0, 1, 0], range: [0, 2.443461], home: 1.570796,
      motor: DM4340
    }
    inertial:
      mass: 0.6348534566833373 kg
      com: [-0.0029006831074562967, -0.03030575826634669, 0.06339637422196209]
      tensor: {xx: 0.000623, yy: 0.000511, zz: 0.000334, xy: -1e-06, xz: -1.9e-05, yz: 3.8e-05}
    visuals:
      - {parts: {select: arm/link4, without: arm/link4/frame_*}, material: black}
      - {parts: arm/link4/frame_*, material: silver}
    collisions:
      - hull: {}

  link5:
    joint: {
      name: joint5, parent: link4, xyz: [0, -31.5 mm, 95.5 mm], axis: [0, 0, 1], range: [-1.570796, 1.570796],
      motor: DM4310
    }
    inertial:
      mass: 0.6156588026168502 kg
      com: [-0.003049665024221911, 0.0008866902457326625, 0.043079803024980934]
      tensor: {xx: 0.000423, yy: 0.000445, zz: 0.000324, xy: -8e-06, xz: 6e-06, yz: -6e-06}
    visuals:
      - {parts: {select: arm/link5, without: arm/link5/frame_*}, material: black}
      - {parts: arm/link5/frame_*, material: silver}
    collisions:
      - hull: {}

  link6:
    joint: {
      name: joint6, parent: link5, xyz: [37.5 mm, 0, 120.5 mm], axis: [1, 0, 0], range: [-0.785398, 0.785398],
      motor: DM4310
    }
    inertial:
      mass: 0.475202773187987 kg
      com: [-0.037136587005447405, 0.00033230528343419053, -9.498374522309838e-05]
      tensor: {xx: 0.000143, yy: 0.000157, zz: 0.000159, xy: 1e-06, xz: 1e-06, yz: 1e-06}
    visuals:
      - {parts: {select: arm/link6, without: arm/link6/frame_*}, material: black}
      - {parts: arm/link6/frame_*, material: silver}
    collisions:
      - hull: {}

  link7:
    joint: {
      name: joint7, parent: link6, xyz: [-37.5 mm, 0, 0], axis: [0, 1, 0], range: [-1.570796, 1.570796], motor: DM4310
    }
    symmetrize: {axis: x, about: com}
    sites:
      ee_control_point: {rpy: [180 deg, 0, 0], color: [1, 0, 0, 1]}
    collisions:
      - hull: {select: [wrist/DM-J4310, wrist/J8_B]}
      - hull: {select: wrist/J8_A, max_vertices: 24}

  hand:
    joint: {name: hand_joint, parent: link7, type: fixed, xyz: [0, 0, 100.1 mm]}
    collisions:
      - hull: {max_vertices: 32}

  hand_tcp:
    joint: {name: hand_tcp_joint, parent: hand, type: fixed, xyz: [0, 0, 90 mm]}
    frame_only: true
    tcp: true
    names: {usd: ee_tcp}  # as Enactic's Isaac Lab tasks call it

  # Each pad is the flat of the jaw's tip, brought 0.129 mm forward so that the two meet at q = 0. They stop a
  # micrometre short of the middle, where rounding would decide whether they touch.
  right_finger:
    joint: {
      name: finger_joint1, parent: hand, type: prismatic, xyz: [0, -5 mm, 15 mm], axis: [0, -1, 0], damping: 9,
      home: 44 mm
    }
    collisions:
      - {box: [18 mm, 5.998 mm, 10 mm], xyz: [0, 2 mm, 77.5 mm], pad: true}
      - hull: {between: {z: [-5 mm, 14 mm]}, max_vertices: 24}
      - hull: {between: {z: [14 mm, 50 mm]}, max_vertices: 24}
      - hull: {between: {z: [50 mm, 69 mm]}, max_vertices: 24}

  left_finger:
    joint: {name: finger_joint2, parent: hand, type: prismatic, xyz: [0, 5 mm, 15 mm], axis: [0, 1, 0], damping: 9}
    collisions:
      - {box: [18 mm, 5.998 mm, 10 mm], xyz: [0, -2 mm, 77.5 mm], pad: true}
      - hull: {between: {z: [-5 mm, 14 mm]}, max_vertices: 24}
      - hull: {between: {z: [14 mm, 50 mm]}, max_vertices: 24}
      - hull: {between: {z: [50 mm, 69 mm]}, max_vertices: 24}

  body_link0:
    symmetrize: {axis: y, about: origin}
    diagonal: true  # as in the published model; remove this to keep Ixz
    visuals:
      - {parts: {select: pedestal, without: pedestal/frame_*}, material: black}
      - {parts: pedestal/frame_*, material: silver}
    collisions:
      - {box: [250 mm, 190 mm, 8 mm], xyz: [-30 mm, 0, 4 mm]}  # foot
      - {box: [60 mm, 60 mm, 750 mm], xyz: [0, 0, 383 mm]}  # column
      - hull: {between: {z: [8.5 mm, 225 mm]}, max_vertices: 24}  # brace and brackets
      - hull: {between: {z: [613 mm, 773 mm]}}  # chest
    sites:
      arm_origin: {xyz: [0, 0, 697 mm], size: 20 mm, color: [1, 0.8, 0, 1], group: 4}
    footing:
      footprint: [[-155 mm, -95 mm], [95 mm, -95 mm], [95 mm, 95 mm], [-155 mm, 95 mm]]
      bolts: [[-135 mm, -75 mm], [75 mm, -75 mm], [75 mm, 75 mm], [-135 mm, 75 mm]]
      source: the official mesh of the foot; of its grid of holes, we chose the four corners

gripper:
  joints: [finger_joint1, finger_joint2]
  motor: DM4310
  stroke: 44 mm
  motor_travel: 60 deg
  kp: 10 N m/rad
  kd: 0.2 N m s/rad
  control_range: [-5 mm, 44 mm]
  actuator: finger_ctrl
  tendon: split
  rounding: {gain_digits: 4, armature_digits: 3, force_step: 0.01 N, speed_step: 0.001 m/s}
  linkage:
    crank: 40 mm
    rod: 35 mm
    offset: 18.6 mm
    open_pivot: 62.5 mm
    reference: 22 mm
    parts:
      crank: [rotor, rotor_screws, left_crank_bearing, right_crank_bearing, crank_bolts]
      sides:
        - {crank_pivot: right_crank_bearing, slider_pivot: right_slider_bearing, rod: right_rod}
        - {crank_pivot: left_crank_bearing, slider_pivot: left_slider_bearing, rod: left_rod}

mirror:
  axis: y
  links: [link0, link1, link2, link5, link6, link7]
  reversed_joints: [joint1, joint2, joint3, joint6, joint7]

exclude:
  - [link5, link7]  # link 7 swings inside link 5's fork, which a convex shape fills
  # These are near each other at every pose, which costs time in each step, but they never touch.
  - [link0, link2]
  - [link0, link3]
  - [link1, link3]

world: world
scene: openarm_bimanual
variants:
  openarm:
    mounts:
      arm: {root: link0, prefix: openarm_, control_prefix: "", joint: openarm_world_joint}
  openarm_bimanual:
    extra_mjcf: [observers.xml]
    mounts:
      pedestal: {root: body_link0, prefix: openarm_, control_prefix: "", joint: openarm_body_world_joint}
      left:
        root: link0
        mirrored: true
        parent: openarm_body_link0
        joint: openarm_left_openarm_body_link0_joint
        xyz: [0, 30 mm, 697 mm]
        rpy: [-1.5708, 0, 0]
        prefix: openarm_left_
        control_prefix: left_
        rename: {finger_ctrl: left_finger1_ctrl, split: split_left}
        site_color: [0, 1, 0, 1]
        joints: &hanging
          joint2: {rpy: [1.57079632679, 0, 0], range: [-0.17453267320510335, 3.3161253267948965]}
      right:
        root: link0
        parent: openarm_body_link0
        joint: openarm_right_openarm_body_link0_joint
        xyz: [0, -30 mm, 697 mm]
        rpy: [1.5708, 0, 0]
        prefix: openarm_right_
        control_prefix: right_
        rename: {finger_ctrl: right_finger1_ctrl, split: split_right}
        joints: *hanging

simulation: {timestep: 1 ms, pad_friction: 1, pad_torsion: 10 mm}
mjx: true

usd: true

payload: {rated: 4.1 kg, peak: 6.0 kg, includes_end_effector: true, source: the OpenArm documentation}

# Set `folder` to a checkout of enactic/openarm_mujoco, or pass --vendor-meshes, to draw the robot with its meshes.
# They show the upright arm with its gripper open, so each is moved back into its link's frame.
vendor_meshes:
  unit: mm
  links:
    link0:
      - {file: v1/meshes/visual/arm/link0_0.obj, material: silver}
      - {file: v1/meshes/visual/arm/link0_1.obj, material: black}
    link1:
      - {file: v1/meshes/visual/arm/link1_0.obj, material: black, xyz: [0, 0, -0.0625]}
      - {file: v1/meshes/visual/arm/link1_1.obj, material: black, xyz: [0, 0, -0.0625]}
      - {file: v1/meshes/visual/arm/link1_2.obj, material: black, xyz: [0, 0, -0.0625]}
      - {file: v1/meshes/visual/arm/link1_3.obj, material: black, xyz: [0, 0, -0.0625]}
    link2:
      - {file: v1/meshes/visual/arm/link2_0.obj, material: black, xyz: [0.0301, 0, -0.1225]}
      - {file: v1/meshes/visual/arm/link2_1.obj, material: black, xyz: [0.0301, 0, -0.1225]}
      - {file: v1/meshes/visual/arm/link2_2.obj, material: black, xyz: [0.0301, 0, -0.1225]}
    link3:
      - {file: v1/meshes/visual/arm/link3_0.obj, material: black, xyz: [0, 0, -0.18875]}
      - {file: v1/meshes/visual/arm/link3_1.obj, material: black, xyz: [0, 0, -0.18875]}
      - {file: v1/meshes/visual/arm/link3_2.obj, material: silver, xyz: [0, 0, -0.18875]}
    link4:
      - {file: v1/meshes/visual/arm/link4_0.obj, material: black, xyz: [0, -0.0315, -0.3425]}
      - {file: v1/meshes/visual/arm/link4_1.obj, material: silver, xyz: [0, -0.0315, -0.3425]}
      - {file: v1/meshes/visual/arm/link4_2.obj, material: black, xyz: [0, -0.0315, -0.3425]}
    link5:
      - {file: v1/meshes/visual/arm/link5_0.obj, material: black, xyz: [0, 0, -0.438]}
      - {file: v1/meshes/visual/arm/link5_1.obj, material: silver, xyz: [0, 0, -0.438]}
      - {file: v1/meshes/visual/arm/link5_2.obj, material: black, xyz: [0, 0, -0.438]}
    link6:
      - {file: v1/meshes/visual/arm/link6_0.obj, material: black, xyz: [-0.0375, 0, -0.5585]}
      - {file: v1/meshes/visual/arm/link6_1.obj, material: silver, xyz: [-0.0375, 0, -0.5585]}
    link7:
      - {file: v1/meshes/visual/arm/link7_0.obj, material: silver, xyz: [0, 0, -0.5585]}
      - {file: v1/meshes/visual/arm/link7_1.obj, material: black, xyz: [0, 0, -0.5585]}
    hand:
      - {file: v1/meshes/visual/gripper/hand_0.obj, material: silver, xyz: [0, 0, -0.6586]}
      - {file: v1/meshes/visual/gripper/hand_1.obj, material: silver, xyz: [0, 0, -0.6586]}
    # The jaw's mesh is of an older one without the 5 mm adapter; it is raised to put its tip where the real one is.
    left_finger:
      - {file: v1/meshes/visual/gripper/finger_0.obj, material: silver, xyz: [0, -0.049, -0.6736]}
      - {file: v1/meshes/visual/gripper/finger_1.obj, material: black, xyz: [0, -0.049, -0.6686]}
    right_finger:
      - {file: v1/meshes/visual/gripper/finger_0.obj, material: silver, xyz: [0, 0.049, -0.6736], rpy: [0, 0, 180 deg]}
      - {file: v1/meshes/visual/gripper/finger_1.obj, material: black, xyz: [0, 0.049, -0.6686], rpy: [0, 0, 180 deg]}
    body_link0:
      - {file: v1/meshes/visual/body/body_link0_0.obj, material: black}
      - {file: v1/meshes/visual/body/body_link0_1.obj, material: silver}
      - {file: v1/meshes/visual/body/body_link0_2.obj, material: black}
      - {file: v1/meshes/visual/body/body_link0_3.obj, material: black}
      - {file: v1/meshes/visual/body/body_link0_4.obj, material: silver}
      - {file: v1/meshes/visual/body/body_link0_5.obj, material: black}

ros:
  version: 0.1.0
  license: Apache-2.0
  maintainer: {name: The openarm-models project, email: noreply@example.invalid}
  hardware:
    source: enactic/openarm_description, and the plugin's parameters in enactic/openarm_ros2 5fd1268b
    plugin: openarm_hardware/OpenArmHW
    # These gains go to the real motors. Those under `motors` and `gripper` are for simulation only.
    parameters: {
      arm_type: v10, hand: true, can_fd: true, ee_type: parallel_link,
      kp1: 70, kp2: 70, kp3: 70, kp4: 60, kp5: 10, kp6: 10, kp7: 10, kp_hand: 5,
      kd1: 2.75, kd2: 2.5, kd3: 2.0, kd4: 2.0, kd5: 0.7, kd6: 0.6, kd7: 0.5, kd_hand: 0.1
    }
    mounts:
      arm: {can_interface: can0, arm_prefix: ""}
      left: {can_interface: can1, arm_prefix: left_}
      right: {can_interface: can0, arm_prefix: right_}
    arguments: [can_interface]
    shared_arguments: [can_fd]
  moveit:
    source: the names and the state of openarm_bimanual_moveit_config in enactic/openarm_ros2 73ef8983
    all_arms: upper_body
    states:
      hands_up: {openarm_joint4: 2, openarm_left_joint4: 2, openarm_right_joint4: 2}
  # What the launch files of enactic/openarm_ros2 open: first those up to release 0.9.2, then the later ones.
  entries:
    urdf/robot/v10.urdf.xacro:
      robot: openarm
      argument: bimanual
      variants: {"false": openarm, "true": openarm_bimanual}
      plugin_names: {openarm_hardware/OpenArmHW: openarm_hardware/OpenArm_v10HW}
      only: &only
        arm_type: [v10, v1.0, v1_0, openarm_v10, openarm_v1.0, openarm_v1_0]
        body_type: [v10]
        ee_type: [openarm_hand, parallel_link]
        hand: [true]
        no_prefix: [false]
        left_arm_prefix: [left_]
        right_arm_prefix: [right_]
        xyz: [0 0 0]
        rpy: [0 0 0]
        left_arm_base_xyz: []
        left_arm_base_rpy: []
        right_arm_base_xyz: []
        right_arm_base_rpy: []
      unused: [arm_prefix]  # Enactic's own file ignores it too
    assets/robot/openarm_v1.0/urdf/openarm_v10.urdf.xacro:
      robot: openarm
      argument: bimanual
      variants: {"true": openarm_bimanual, "false": openarm}
      only: *only
      unused: [arm_prefix]
  rviz: {arm_only: openarm, bimanual: openarm_bimanual}
