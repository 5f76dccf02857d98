# yaml-language-server: $schema=../../docs/description.schema.json
# A boom on two hobby servos. The arm and its figures are made up; a number without a unit is in SI.
format: 1
name: desk_arm
weighings: weighings.csv

cad:
  robot:
    file: desk_arm.step
    frames: {base: {xyz: [0, 0, 0]}}  # the other links follow through the joints

materials:
  aluminium: {density: 2700 kg/m3, color: [0.8, 0.8, 0.82, 1]}
  print: {density: 1240 kg/m3, color: [0.95, 0.5, 0.1, 1]}
  servo: {color: [0.15, 0.15, 0.17, 1]}

parts:
  # Solid metal weighs its density times its volume.
  plate: {select: base/plate, material: aluminium, link: base}
  tube: {select: boom/tube, material: aluminium, link: boom}
  # A bought part weighs what its datasheet says.
  pan_servo: {select: base/servo, material: servo, mass: 55 g, basis: datasheet, link: base}
  tilt_servo: {select: turret/servo, material: servo, mass: 55 g, basis: datasheet, link: turret}
  # Nobody knows how hollow a print is, so `fit` lets the weighings decide.
  bracket: {select: turret/bracket, material: print, fit: bracket, link: turret}
  clamp: {select: boom/clamp, material: print, fit: clamp, link: boom}

motors:
  servo: {rated_torque: 0.4 N m, peak_torque: 1.2 N m, speed: 60 rpm, armature: 0.002, damping: 0.05, kp: 8, kv: 0.2}

links:
  base:
    collisions: [{hull: {select: base/plate}}, {hull: {select: base/servo}}]
  turret:
    joint: {name: pan, parent: base, xyz: [0, 0, 46 mm], axis: [0, 0, 1], range: [-150 deg, 150 deg], motor: servo}
    collisions: [{hull: {}}]
  boom:
    joint: {
      name: tilt, parent: turret, xyz: [0, 28 mm, 34 mm], axis: [0, -1, 0], range: [-10 deg, 120 deg], home: 30 deg,
      motor: servo
    }
    collisions: [{hull: {}}]
  tip:
    joint: {name: tip_joint, parent: boom, type: fixed, xyz: [210 mm, 0, 0]}
    frame_only: true
    tcp: true

ros: {}
