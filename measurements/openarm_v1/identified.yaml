# Written by `openarm-models identify`. Uncertainties are standard ones; a number without a unit is in SI.
format: 1
extends: robot.yaml
variants:
  openarm_bimanual:
    measured:
      source: &logs "identified from rpl_demo and rpl_demo3, recorded by Self Driving Laboratories @ Argonne (AD-SDL/openarm_module 15b1ce53, MIT)"
      torque_error: {before: 0.582, after: 0.347}
      position_error: {before: 0.0166, after: 0.00732}
      joints:
        openarm_left_joint1: {before: 0.625, after: 0.238}
        openarm_left_joint2: {before: 0.816, after: 0.489}
        openarm_left_joint3: {before: 0.521, after: 0.177}
        openarm_left_joint4: {before: 0.739, after: 0.285}
        openarm_left_joint5: {before: 0.483, after: 0.0423}
        openarm_left_joint6: {before: 0.0554, after: 0.0265}
        openarm_left_joint7: {before: 0.349, after: 0.0536}
        openarm_right_joint1: {before: 0.688, after: 0.372}
        openarm_right_joint2: {before: 0.825, after: 0.638}
        openarm_right_joint3: {before: 0.378, after: 0.221}
        openarm_right_joint4: {before: 0.392, after: 0.288}
        openarm_right_joint5: {before: 0.135, after: 0.0265}
        openarm_right_joint6: {before: 0.119, after: 0.0758}
        openarm_right_joint7: {before: 0.109, after: 0.0552}
    mounts:
      left:
        joints:
          joint1:
            friction: {value: 0.4839 N m, uncertainty: 0.083 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.11 N m s/rad}
            kp: {value: 237.8 N m/rad, uncertainty: 7.9 N m/rad}
            kv: {value: 4.095 N m s/rad, uncertainty: 0.29 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.01, offset 0.0801, delay 0.0142.
          joint2:
            friction: {value: 0.3516 N m, uncertainty: 0.063 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.074 N m s/rad}
            kp: {value: 219.9 N m/rad, uncertainty: 4 N m/rad}
            kv: {value: 3.453 N m s/rad, uncertainty: 0.069 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.09, offset 0.0625, delay 0.0158.
          joint3:
            friction: {value: 0.5677 N m, uncertainty: 0.057 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.06 N m s/rad}
            kp: {value: 235.4 N m/rad, uncertainty: 7.1 N m/rad}
            kv: {value: 0.7955 N m s/rad, uncertainty: 0.21 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.01, offset -0.0498, delay 0.0352.
          joint4:
            friction: {value: 0.5254 N m, uncertainty: 0.082 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.11 N m s/rad}
            kp: {value: 235.8 N m/rad, uncertainty: 5.1 N m/rad}
            kv: {value: 3.981 N m s/rad, uncertainty: 0.18 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.02, offset -0.0541, delay 0.0304.
          joint5:
            friction: {value: 0.1612 N m, uncertainty: 0.03 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.045 N m s/rad}
            kp: {value: 22.49 N m/rad, uncertainty: 1 N m/rad}
            kv: {value: 0.07751 N m s/rad, uncertainty: 0.018 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.07, offset -0.0145, delay 0.0356.
          joint6:
            damping: {value: 0.3162 N m s/rad, uncertainty: 0.21 N m s/rad}
            kp: {value: 30.95 N m/rad, uncertainty: 2.6 N m/rad}
            kv: {value: 0 N m s/rad, uncertainty: 0.051 N m s/rad}
            source: *logs
            # Not part of the model: offset 0.0248.
          joint7:
            friction: {value: 0.09942 N m, uncertainty: 0.028 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.048 N m s/rad}
            kp: {value: 24.08 N m/rad, uncertainty: 0.94 N m/rad}
            kv: {value: 0.06957 N m s/rad, uncertainty: 0.017 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.03, offset -0.0253, delay 0.0357.
      right:
        joints:
          joint1:
            friction: {value: 0.5245 N m, uncertainty: 0.055 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.069 N m s/rad}
            kp: {value: 229.8 N m/rad, uncertainty: 3.5 N m/rad}
            kv: {value: 3.704 N m s/rad, uncertainty: 0.19 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.04, offset -0.346, delay 0.0356.
          joint2:
            friction: {value: 0.4046 N m, uncertainty: 0.041 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.049 N m s/rad}
            armature: {value: 0.01617 kg m2, uncertainty: 0.0072 kg m2}
            kp: {value: 221.4 N m/rad, uncertainty: 3.5 N m/rad}
            kv: {value: 3.28 N m s/rad, uncertainty: 0.062 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.09, offset -0.118, delay 0.0453.
          joint3:
            friction: {value: 0.3547 N m, uncertainty: 0.044 N m}
            damping: {value: 0.2066 N m s/rad, uncertainty: 0.057 N m s/rad}
            armature: {value: 0.02884 kg m2, uncertainty: 0.0081 kg m2}
            kp: {value: 231.6 N m/rad, uncertainty: 5.9 N m/rad}
            kv: {value: 1.062 N m s/rad, uncertainty: 0.34 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.04, offset -0.0681, delay 0.0414.
          joint4:
            friction: {value: 0.559 N m, uncertainty: 0.12 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.13 N m s/rad}
            kp: {value: 237.3 N m/rad, uncertainty: 7 N m/rad}
            kv: {value: 4.202 N m s/rad, uncertainty: 0.19 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.01, offset 0.0266, delay 0.0372.
          joint5:
            friction: {value: 0.08151 N m, uncertainty: 0.031 N m}
            damping: {value: 0 N m s/rad, uncertainty: 0.041 N m s/rad}
            kp: {value: 23.94 N m/rad, uncertainty: 1.8 N m/rad}
            kv: {value: 0.05649 N m s/rad, uncertainty: 0.0075 N m s/rad}
            source: *logs
            # Not part of the model: offset -0.0155, delay 0.0476.
          joint6:
            damping: {value: 0.3063 N m s/rad, uncertainty: 0.3 N m s/rad}
            kp: {value: 30.81 N m/rad, uncertainty: 2.5 N m/rad}
            kv: {value: 0.007301 N m s/rad, uncertainty: 0.014 N m s/rad}
            source: *logs
            # Not part of the model: offset -0.168.
          joint7:
            damping: {value: 0 N m s/rad, uncertainty: 0.094 N m s/rad}
            kp: {value: 22.2 N m/rad, uncertainty: 0.97 N m/rad}
            kv: {value: 0.0666 N m s/rad, uncertainty: 0.0077 N m s/rad}
            source: *logs
            # Not part of the model: scale 1.12, offset 0.0111, delay 0.0527.
