# The OpenArm V1 with upstream's own inertials for the end effector, in place of those that we compose.
format: 1
extends: robot.yaml
about: The OpenArm V1 by Enactic, Inc., with the published inertials of link 7, the hand and the fingers.
yardstick: null

links:
  link7:
    symmetrize: null
    overrides_parts: true
    inertial:
      mass: 0.4054971268153967 kg
      com: [-9.897454675528511e-05, 0.003372444724450437, 0.06138919729233123]
      tensor: {
        xx: 0.0003637830920674498, yy: 0.0003351190950225729, zz: 0.0001865112723189818,
        xy: 0, xz: 0, yz: 7.094884219324384e-05
      }
      source: &model enactic/openarm_mujoco pull request 87
  hand:
    overrides_parts: true
    inertial:
      mass: 0.1723111736408497 kg
      com: [0, 0, 0.005122940871819574]
      tensor: {
        xx: 0.000250930641371331, yy: 5.560627616753029e-05, zz: 0.0002906093338421478,
        xy: 1.18380219510342e-05, xz: 0, yz: 0
      }
      source: *model
  right_finger:
    overrides_parts: true
    inertial:
      mass: 0.07444998664008126 kg
      com: [0.004646697332048465, -0.01217890651468325, 0.01335289447269551]
      tensor: {
        xx: 3.284268617249738e-05, yy: 4.17523619254798e-05, zz: 1.882116318207188e-05,
        xy: -4.813534779503441e-07, xz: 4.110240982958172e-06, yz: -3.504307786795564e-06
      }
      source: *model
  left_finger:
    overrides_parts: true
    inertial:
      mass: 0.07444998664008126 kg
      com: [-0.004646697332048465, 0.01217890651468325, 0.01335289447269551]
      tensor: {
        xx: 3.284268617249738e-05, yy: 4.17523619254798e-05, zz: 1.882116318207188e-05,
        xy: -4.813534779503441e-07, xz: -4.110240982958172e-06, yz: 3.504307786795564e-06
      }
      source: *model
