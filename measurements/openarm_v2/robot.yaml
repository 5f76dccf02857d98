# The OpenArm V2: only what somebody measured, looked up or chose. A number without a unit is in SI.
format: 1
name: openarm_v2
license: {text: LICENSE, notice: NOTICE}
source: openarm-mujoco 2.3.0, v2/, and the V2's URDFs of May 2026 in enactic/openarm_description
about: >-
  The OpenArm V2 by Enactic, Inc. There are no weighings and no official CAD, so every inertial is stated as published,
  and none is computed. The meshes are our own reconstruction, and they do not support all of the published tensors.
  Links 1 to 6 have the V1's shapes and masses, but smaller tensors. Link 3's is too small for its two motors alone, and
  link 1's is slightly too small for its one; the V1's fit both. The base's agrees with its shape. Those of the other
  links are possible, but smaller than their shapes suggest. Gravity torques do not depend on tensors; accelerations do.
  docs/openarm-v2.md has the figures.

cad:
  robot:
    file: ../../cad/openarm_v2/openarm_v2.step
    source: our reconstruction, cad/openarm_v2
    frames:
      base_link: {xyz: [0, 0, 0]}
      body_link0: {xyz: [-500 mm, 0, 0]}
      cell: {xyz: [500 mm, 0, 0]}
    deflection: 0.5 mm

materials:
  silver: {color: [0.8, 0.8, 0.82, 1]}
  black: {color: [0.2, 0.2, 0.21, 1]}
  rubber: {color: [0.12, 0.12, 0.12, 1]}
  paper: {color: [0.95, 0.94, 0.9, 1]}

# The pedestal's mesh is the V1's, and so are these figures. The URDF of May 2026 has 13.89 kg at the floor instead.
parts:
  pedestal_base:
    source: the pedestal of the V1
    link: body_link0
    inertial:
      mass: 3.55 kg
      com: [-0.016235144779588716, 0, 0.2200599432332215]
      tensor: {
        xx: 0.2075723604441514, yy: 0.211633595770921, zz: 0.01311824593236072,
        xy: 0, xz: -0.010241941131037128, yz: 0
      }
  chest_cover:
    source: the pedestal of the V1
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
    armature: 0.0081 kg m2, damping: 1.0, friction: 0.2 N m, kp: 230, kv: 2.7
  }
  DM4340: {
    rated_torque: 9 N m, peak_torque: 27 N m, speed: 5.445426 rad/s, ratio: 40,
    armature: 0.16 kg m2, damping: 0.9, friction: 0.1 N m, kp: 190, kv: 2.2
  }
  DM4310: {
    rated_torque: 3 N m, peak_torque: 7 N m, speed: 20.943946 rad/s, ratio: 10,
    armature: 0.01 kg m2, damping: 0.9, friction: 0.04 N m, kp: 30, kv: 1.5
  }
  lifter:
    rated_torque: {value: 3000 N, source: "none is published, so the simulation's force limit"}
    peak_torque: 3000 N
    speed: {value: 0.1 m/s, source: "assumed: none is published, and a URDF needs one"}
    damping: 50 N s/m
    kp: 8000 N/m
    kv: 4000 N s/m

contacts:
  arm: {priority: 1, time_constant: 5 ms}
  finger: {priority: 1, time_constant: 5 ms, torsion: 10 mm}

# The right arm, hanging. At zero every link's axes are the world's.
links:
  base_link:
    source: the URDF's inertial, turned by 180° about Y as the MJCF has it
    inertial:
      mass: 1.1432284943239561 kg
      com: [-0.00253123748061566, -0.0258185540330169, -2.70658291858903e-05]
      tensor: {
        xx: 0.00113607806226198, yy: 0.00159935208714031, zz: 0.000750541980863571,
        xy: -3.81487993180929e-07, xz: 1.09161247709715e-08, yz: -2.7521421737084e-08
      }
    visuals:
      - {parts: {select: arm/base_link, without: arm/base_link/frame_*}, material: black}
      - {parts: arm/base_link/frame_*, material: silver}
    collisions:
      - {hull: {}, contact: arm, name: "base_link_{side}_collision_00"}

  link1:
    joint: {
      name: joint1, parent: base_link, xyz: [0, -62.5 mm, 0], axis: [0, -1, 0], range: [-1.3963, 3.4907],
      motor: DM8009P
    }
    inertial:
      mass: 1.1416684646202298 kg
      com: [0.000900350355624244, -0.0444659716892874, 2.88441021165683e-05]
      tensor: {
        xx: 0.0010943212038551, yy: 0.000759199728161993, zz: 0.000670659201019629,
        xy: 9.41628673674543e-06, xz: 4.53422182483102e-08, yz: 6.66755698859637e-08
      }
    visuals:
      - {parts: {select: arm/link1, without: arm/link1/frame_*}, material: black}
      - {parts: arm/link1/frame_*, material: silver}
    collisions:
      - {hull: {}, contact: arm, name: "link1_{side}_collision_00"}

  link2:
    joint: {
      name: joint2, parent: link1, xyz: [0, -60 mm, 0], axis: [-1, 0, 0], range: [-0.17453, 3.3161],
      motor: DM8009P
    }
    inertial:
      mass: 0.2775092746011571 kg
      com: [-0.0247184924346635, 7.60578399428002e-08, -0.0312643102292087]
      tensor: {
        xx: 0.000153588833784759, yy: 0.000113062180225725, zz: 8.22999351863579e-05,
        xy: -2.94422592188677e-10, xz: 5.21056076779068e-06, yz: 3.75816911469744e-10
      }
    visuals:
      - {parts: {select: arm/link2, without: arm/link2/frame_*}, material: black}
      - {parts: arm/link2/frame_*, material: silver}
    collisions:
      - {hull: {}, contact: arm, name: "link2_{side}_collision_00"}

  link3:
    joint: {
      name: joint3, parent: link2, xyz: [0, 0, -66.25 mm], axis: [0, 0, -1], range: [-1.5708, 1.5708],
      motor: DM4340
    }
    inertial:
      mass: 1.073863338202347 kg
      com: [-0.00300861804638783, -0.000514813312550808, -0.109368241429434]
      tensor: {
        xx: 0.00128939636591746, yy: 0.00114018992179734, zz: 0.000559765478676303,
        xy: -2.29951046666492e-07, xz: -6.76161926984358e-05, yz: -1.06260802872572e-05
      }
    visuals:
      - {parts: {select: arm/link3, without: arm/link3/frame_*}, material: black}
      - {parts: arm/link3/frame_*, material: silver}
    collisions:
      - {hull: {}, contact: arm, name: "link3_{side}_collision_00"}

  link4:
    joint: {
      name: joint4, parent: link3, xyz: [0, 0, -153.75 mm], axis: [0, -1, 0], range: [0, 2.4435], home: 1.570796,
      motor: DM4340
    }
    inertial:
      mass: 0.6348534566833373 kg
      com: [-0.00310326243752606, -0.00136538979048502, -0.0574601379354351]
      tensor: {
        xx: 0.0004690036047182, yy: 0.000433926270522842, zz: 0.000245211429759716,
        xy: 5.63626910265645e-06, xz: -1.77877991597693e-06, yz: 3.41757797773822e-06
      }
    visuals:
      - {parts: {select: arm/link4, without: arm/link4/frame_*}, material: black}
      - {parts: arm/link4/frame_*, material: silver}
    collisions:
      - {hull: {}, contact: arm, name: "link4_{side}_collision_00"}

  link5:
    joint: {
      name: joint5, parent: link4, xyz: [0, 0, -95.5 mm], axis: [0, 0, -1], range: [-1.5708, 1.5708],
      motor: DM4310
    }
    inertial:
      mass: 0.6156588026168502 kg
      com: [-0.000737188580130584, -0.000412406544351845, -0.047093829077211]
      tensor: {
        xx: 0.000279653368752989, yy: 0.000334599623120095, zz: 0.000176662464388138,
        xy: 3.31745289972445e-06, xz: 7.68097311403736e-07, yz: -1.49934409279756e-07
      }
    visuals:
      - {parts: {select: arm/link5, without: arm/link5/frame_*}, material: black}
      - {parts: arm/link5/frame_*, material: silver}
    collisions:
      # The two sides of the fork, and the motor between them.
      - {hull: {between: {y: [21 mm, 40 mm]}, max_vertices: 32}, contact: arm, name: "link5_{side}_collision_00"}
      - {hull: {between: {y: [-40 mm, -21 mm]}, max_vertices: 32}, contact: arm, name: "link5_{side}_collision_01"}
      - {hull: {between: {y: [-21 mm, 21 mm]}, max_vertices: 32}, contact: arm, name: "link5_{side}_collision_02"}

  link6:
    joint: {
      name: joint6, parent: link5, xyz: [0, 0, -120.5 mm], axis: [0, 1, 0], range: [-0.7854, 0.7854],
      motor: DM4310
    }
    inertial:
      mass: 0.475202773187987 kg
      com: [2.27438423593244e-05, 0.00068649602098908, 5.44000494765995e-05]
      tensor: {
        xx: 0.000179275941446964, yy: 0.000136247512758587, zz: 0.000135340695937386,
        xy: 6.58439346712228e-08, xz: -3.37101167120887e-08, yz: 3.32253600295544e-08
      }
    visuals:
      - {parts: {select: arm/link6, without: arm/link6/frame_*}, material: black}
      - {parts: arm/link6/frame_*, material: silver}
    collisions:
      - {hull: {}, contact: arm, name: "link6_{side}_collision_00"}

  ee_base_link:
    joint: {name: joint7, parent: link6, axis: [1, 0, 0], range: [-1.5708, 1.5708], motor: DM4310}
    inertial:
      mass: 0.52832 kg
      com: [0.0137902, 0.0084073, -0.05938]
      tensor: {
        xx: 0.00021911, yy: 0.00015627, zz: 0.0001659,
        xy: 4.1683e-06, xz: 1.4043e-06, yz: -1.5124e-06
      }
    visuals:
      - {parts: {select: gripper/hand, without: gripper/hand/frame_*}, material: black}
      - {parts: gripper/hand/frame_*, material: silver}
    collisions:
      # Without the bracket, which turns inside link 5's fork.
      - {hull: {between: {z: [-111 mm, -39.5 mm]}}, contact: arm, name: "ee_base_link_{side}_collision_00"}
    sites:
      ee_control_point: {color: [1, 0, 0, 1]}
    cameras:
      camera_wrist_{side}: {
        xyz: [23 mm, -18.2 mm, -102.36 mm], rpy: [-13 deg, 21 deg, -90 deg], fovy: 66 deg, resolution: [960, 600]
      }

  # Each finger collides as its tip, the hollow above that, the flat, and the root.
  ee_inner_finger:
    names: {urdf: ee_link1}
    joint: {
      name: finger_joint1, parent: ee_base_link, xyz: [-1.43 mm, 18 mm, -68 mm], axis: [-1, 0, 0],
      damping: 2, home: -0.7854
    }
    inertial:
      mass: 0.125979047366671 kg
      com: [-0.0124990911725494, 0.00176592789915655, -0.0241663193888537]
      tensor: {
        xx: 3.61105363396623e-05, yy: 3.62137424319396e-05, zz: 1.74958961632907e-05,
        xy: 1.35880208293387e-06, xz: 7.13916341634141e-06, yz: -3.60343788693423e-06
      }
    visuals:
      - {parts: gripper/inner_finger/lever, material: silver}
      - {parts: {select: [gripper/inner_finger/hook, gripper/inner_finger/tip]}, material: black}
      - {parts: gripper/inner_finger/pad_*, material: rubber}
    collisions:
      - name: finger_inner_{side}_collision_00
        hull: {select: [gripper/inner_finger/tip, gripper/inner_finger/pad_tip], max_vertices: 32}
        pad: true
      - name: finger_inner_{side}_collision_01
        hull: {
          select: [gripper/inner_finger/hook, gripper/inner_finger/pad_hollow], between: {z: [-102 mm, -70 mm]},
          max_vertices: 32
        }
        contact: finger
      - name: finger_inner_{side}_collision_02
        hull: {between: {z: [-70 mm, -50 mm]}, max_vertices: 32}
        contact: finger
      - name: finger_inner_{side}_collision_03
        hull: {between: {z: [-50 mm, 16 mm]}, max_vertices: 32}
        contact: finger

  ee_outer_finger:
    names: {urdf: ee_link2}
    joint: {
      name: finger_joint2, parent: ee_base_link, xyz: [-1.43 mm, -18 mm, -68 mm], axis: [1, 0, 0],
      damping: 2, equality: "openarm_{side}_ee_finger_joint_mimic"
    }
    inertial:
      mass: 0.11372 kg
      com: [-0.012796, -0.0020183, -0.026792]
      tensor: {
        xx: 3.4565e-05, yy: 3.5306e-05, zz: 1.6571e-05,
        xy: -1.3392e-06, xz: 7.1576e-06, yz: 3.7172e-06
      }
    visuals:
      - {parts: gripper/outer_finger/lever, material: silver}
      - {parts: {select: [gripper/outer_finger/hook, gripper/outer_finger/tip]}, material: black}
      - {parts: gripper/outer_finger/pad_*, material: rubber}
    collisions:
      - name: finger_outer_{side}_collision_00
        hull: {select: [gripper/outer_finger/tip, gripper/outer_finger/pad_tip], max_vertices: 32}
        pad: true
      - name: finger_outer_{side}_collision_01
        hull: {
          select: [gripper/outer_finger/hook, gripper/outer_finger/pad_hollow], between: {z: [-102 mm, -70 mm]},
          max_vertices: 32
        }
        contact: finger
      - name: finger_outer_{side}_collision_02
        hull: {between: {z: [-70 mm, -50 mm]}, max_vertices: 32}
        contact: finger
      - name: finger_outer_{side}_collision_03
        hull: {between: {z: [-50 mm, 16 mm]}, max_vertices: 32}
        contact: finger

  grasp_frame:
    joint: {
      name: grasp_frame_joint, parent: ee_base_link, type: fixed, xyz: [-1.43 mm, 0, -138 mm], rpy: [0, 90 deg, 0]
    }
    frame_only: true
    tcp: true

  body_link0:
    symmetrize: {axis: y, about: origin}
    diagonal: true  # as in the published model
    visuals:
      - {parts: {select: pedestal, without: pedestal/frame_*}, material: black}
      - {parts: pedestal/frame_*, material: silver}
    collisions:
      - {box: [250 mm, 190 mm, 8 mm], xyz: [-30 mm, 0, 4 mm], contact: arm}  # foot
      - {box: [60 mm, 60 mm, 750 mm], xyz: [0, 0, 383 mm], contact: arm}  # column
      - {hull: {between: {z: [8.5 mm, 225 mm]}, max_vertices: 24}, contact: arm}  # brace and brackets
      - {hull: {between: {z: [613 mm, 773 mm]}}, contact: arm}  # chest
    sites:
      arm_origin: {xyz: [0, 0, 698 mm], size: 20 mm, color: [1, 0.8, 0, 1], group: 4}
    footing:
      footprint: [[-155 mm, -95 mm], [95 mm, -95 mm], [95 mm, 95 mm], [-155 mm, 95 mm]]
      bolts: [[-135 mm, -75 mm], [75 mm, -75 mm], [75 mm, 75 mm], [-135 mm, 75 mm]]
      source: the official mesh of the foot; of its grid of holes, we chose the four corners

  # No mass is published. It stands on the floor, so the arms' dynamics do not need one.
  cell:
    frame_only: true
    visuals:
      - {parts: cell/booth, material: black}
      - {parts: cell/sheet, material: paper}
    collisions:
      - {box: [850 mm, 1100 mm, 60 mm], xyz: [425 mm, 0, 975 mm], contact: arm}  # table
      - {box: [850 mm, 1100 mm, 60 mm], xyz: [425 mm, 0, 1855.5 mm], contact: arm}  # roof
      # The walls are as thick as the posts.
      - {box: [850 mm, 60 mm, 820 mm], xyz: [425 mm, 520 mm, 1415 mm], contact: arm}
      - {box: [850 mm, 60 mm, 820 mm], xyz: [425 mm, -520 mm, 1415 mm], contact: arm}
      - {box: [60 mm, 980 mm, 820 mm], xyz: [850 mm, 0, 1415 mm], contact: arm}
      - {box: [60 mm, 60 mm, 600 mm], xyz: [30 mm, 0, 1525.5 mm], contact: arm}  # the lifter's post
      - {box: [63 mm, 80 mm, 547.5 mm], xyz: [91.5 mm, 0, 1519.25 mm], contact: arm}  # and its rail
    cameras:
      camera_ceiling: {xyz: [245 mm, 0, 1800 mm], rpy: [0, 0, -90 deg], fovy: 66 deg, resolution: [960, 600]}
      camera_head_left: &head {
        xyz: [223 mm, 31.5 mm, 1450 mm], rpy: [28 deg, 0, -90 deg], fovy: 52 deg, resolution: [1280, 720]
      }
      camera_head_right: {<<: *head, xyz: [223 mm, -31.5 mm, 1450 mm]}

  lifter_link:
    joint: {
      name: lifter_joint, parent: cell, type: prismatic, xyz: [185 mm, 0, 1340 mm], axis: [0, 0, 1],
      range: [0, 300 mm], motor: lifter, actuator: lifter_ctrl
    }
    inertial: {mass: 5 kg, com: [0, 0, 0], tensor: {xx: 0.1, yy: 0.1, zz: 0.1, xy: 0, xz: 0, yz: 0}}
    visuals:
      - {parts: lifter, material: black}
    collisions:
      - {box: [91.5 mm, 62 mm, 122 mm], xyz: [-15.75 mm, 0, 0], contact: arm}
    sites:
      arm_origin: {size: 20 mm, color: [1, 0.8, 0, 1], group: 4}

# The fingers turn against each other 1:1. The inner one's pivot is the motor's axis.
gripper:
  transmission: pivoting
  joints: [finger_joint1, finger_joint2]
  motor: DM4310
  stroke: 0.7854 rad
  motor_travel: 0.7854 rad
  opens: negative
  pad_centre: [-1.43 mm, 0, -163.9 mm]  # the middle of the tips, in our drawing
  kp: 30 N m/rad
  kd: 0.2 N m s/rad
  armature: 0.01 kg m2
  drive: joint
  actuator: finger1_ctrl

mirror:
  axis: y
  links: [base_link, link1, link2, link5, link6, ee_base_link, ee_inner_finger, ee_outer_finger]
  reversed_joints: [joint1, joint2, joint3, joint6, joint7, finger_joint1, finger_joint2]

world: world
scene: openarm_pedestal
variants:
  openarm_left:
    overlap_tolerance: &touching 10 um  # the closed fingertips
    mounts:
      left: &left
        root: base_link
        mirrored: true
        side: left
        prefix: openarm_left_
        control_prefix: left_
        joint: openarm_left_base_link_mount_joint
        site_color: [0, 1, 0, 1]
  openarm_right:
    overlap_tolerance: *touching
    mounts:
      right: &right
        root: base_link
        side: right
        prefix: openarm_right_
        control_prefix: right_
        joint: openarm_right_base_link_mount_joint
  # It takes the place of the published file in the published scenes, so it has no body that the published one lacks.
  # Its TCP is the wrist, where the sites `ee_control_point` are.
  openarm_bimanual:
    leave_to_scene: [keys, stepping]
    extra_mjcf: [attachable.xml]
    overlap_tolerance: *touching
    mounts:
      left: {<<: *left, xyz: [0, 31 mm, 0], without: [grasp_frame], tcp: ee_base_link}
      right: {<<: *right, xyz: [0, -31 mm, 0], without: [grasp_frame], tcp: ee_base_link}
  openarm_pedestal:
    overlap_tolerance: *touching
    mounts:
      pedestal: {root: body_link0, prefix: openarm_, control_prefix: "", joint: openarm_body_link0_mount_joint}
      left: {<<: *left, parent: openarm_body_link0, xyz: [0, 31 mm, 698 mm]}
      right: {<<: *right, parent: openarm_body_link0, xyz: [0, -31 mm, 698 mm]}
  openarm_cell:
    contact_free: [home]  # at zero the arms reach into the table
    mounts:
      cell: {root: cell, prefix: openarm_, control_prefix: "", joint: openarm_cell_mount_joint}
      left: {<<: *left, parent: openarm_lifter_link, xyz: [0, 31 mm, 0]}
      right: {<<: *right, parent: openarm_lifter_link, xyz: [0, -31 mm, 0]}

simulation: {timestep: 1 ms, pad_friction: 1, pad_torsion: 10 mm}
mjx: {obstacles: [cell]}

usd: true

payload: {rated: 4.1 kg, peak: 6.0 kg, includes_end_effector: true, source: the OpenArm documentation}

# Set `folder` to a checkout of enactic/openarm_mujoco, or pass --vendor-meshes, to draw the robot with its meshes.
vendor_meshes:
  unit: m
  links:
    base_link:
      - {file: v2/assets/visual/arm/base_link_00.obj, material: black, rpy: [0, 180 deg, 0]}
      - {file: v2/assets/visual/arm/base_link_01.obj, material: silver, rpy: [0, 180 deg, 0]}
    link1:
      - {file: v2/assets/visual/arm/link1_00.obj, material: black}
      - {file: v2/assets/visual/arm/link1_01.obj, material: silver}
      - {file: v2/assets/visual/arm/link1_02.obj, material: silver}
    link2:
      - {file: v2/assets/visual/arm/link2_00.obj, material: black}
      - {file: v2/assets/visual/arm/link2_01.obj, material: silver}
      - {file: v2/assets/visual/arm/link2_02.obj, material: silver}
    link3:
      - {file: v2/assets/visual/arm/link3_00.obj, material: black}
      - {file: v2/assets/visual/arm/link3_01.obj, material: silver}
      - {file: v2/assets/visual/arm/link3_02.obj, material: silver}
    link4:
      - {file: v2/assets/visual/arm/link4_00.obj, material: black}
      - {file: v2/assets/visual/arm/link4_01.obj, material: silver}
      - {file: v2/assets/visual/arm/link4_02.obj, material: silver}
    link5:
      - {file: v2/assets/visual/arm/link5_00.obj, material: black}
      - {file: v2/assets/visual/arm/link5_01.obj, material: silver}
      - {file: v2/assets/visual/arm/link5_02.obj, material: silver}
    link6:
      - {file: v2/assets/visual/arm/link6_00.obj, material: black}
      - {file: v2/assets/visual/arm/link6_01.obj, material: silver}
      - {file: v2/assets/visual/arm/link6_02.obj, material: silver}
    ee_base_link:
      - {file: v2/assets/visual/gripper/ee_base_link_00.obj, material: black, xyz: [20.5 mm, 0, 0]}
      - {file: v2/assets/visual/gripper/ee_base_link_01.obj, material: silver, xyz: [20.5 mm, 0, 0]}
      - {file: v2/assets/visual/gripper/ee_base_link_02.obj, material: silver, xyz: [20.5 mm, 0, 0]}
    ee_inner_finger:
      - {file: v2/assets/visual/gripper/finger_inner_00.obj, material: rubber}
      - {file: v2/assets/visual/gripper/finger_inner_01.obj, material: black}
      - {file: v2/assets/visual/gripper/finger_inner_02.obj, material: silver}
    ee_outer_finger:
      - {file: v2/assets/visual/gripper/finger_outer_00.obj, material: rubber}
      - {file: v2/assets/visual/gripper/finger_outer_01.obj, material: black}
      - {file: v2/assets/visual/gripper/finger_outer_02.obj, material: silver}
    body_link0:
      - {file: v2/assets/visual/body/body_link0.stl, material: black, scale: [0.001, 0.001, 0.001]}
    cell:
      - {
        file: v2/assets/visual/cell/cell.obj, material: black, scale: [0.01, 0.01, 0.01],
        xyz: [0, 550 mm, 0], rpy: [0, 0, -90 deg]
      }
      - {
        file: v2/assets/visual/cell/sheet.obj, material: paper, scale: [0.01, 0.01, 0.01],
        xyz: [422.5 mm, 0, 1005 mm], rpy: [0, 0, -90 deg]
      }

ros:
  version: 0.1.0
  license: Apache-2.0
  maintainer: {name: The openarm-models project, email: noreply@example.invalid}
  hardware:
    source: >-
      The plugin's parameters in enactic/openarm_ros2 5fd1268b. The gains are those of the V2's control_gains.yaml in
      enactic/openarm_description, as two other projects quote it; it has none for the gripper, so the plugin's own hold.
    plugin: openarm_hardware/OpenArmHW
    # These gains go to the real motors. Those under `motors` and `gripper` are for simulation only.
    parameters: {
      arm_type: v20, hand: true, can_fd: true, ee_type: pinch_gripper,
      kp1: 70, kp2: 70, kp3: 70, kp4: 60, kp5: 10, kp6: 10, kp7: 10,
      kd1: 2.75, kd2: 2.5, kd3: 2.0, kd4: 2.0, kd5: 0.7, kd6: 0.6, kd7: 0.5
    }
    mounts:
      left: {can_interface: can1, arm_prefix: left_}
      right: {can_interface: can0, arm_prefix: right_}
    without: [cell]  # the plugin drives one arm, and no lifter
    arguments: [can_interface]
    shared_arguments: [can_fd]
  moveit:
    source: the names and the state of openarm_bimanual_moveit_config in enactic/openarm_ros2 264add1b
    all_arms: upper_body
    states:
      hands_up: {openarm_left_joint4: 1.5, openarm_right_joint4: 1.5}
  # What the launch files of enactic/openarm_ros2 open. Those up to release 0.9.2 know no V2, but can be given the second.
  entries:
    assets/robot/openarm_v2.0/urdf/openarm_v20.urdf.xacro:
      robot: openarm_v20
      argument: robot_preset
      variants:
        default_bimanual: openarm_pedestal
        left_arm_with_pinch_gripper: openarm_left
        right_arm_with_pinch_gripper: openarm_right
      only:
        arm_type: &v2 [v20, v2.0, v2_0, openarm_v20, openarm_v2.0, openarm_v2_0]
        bimanual: [true]  # the preset chooses the arms
        collapse_internal_empty_links: [true]
      unused: [arm_prefix]
    urdf/robot/v20.urdf.xacro:
      robot: openarm
      argument: bimanual
      variants: {"false": openarm_right, "true": openarm_pedestal}
      only: {arm_type: *v2}
      unused: [arm_prefix]
  rviz: {arm_only: openarm_right, bimanual: openarm_pedestal}
