<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `openarm-models build`. Change the description, not this file. -->
<mujoco model="openarm_bimanual_mjx scene">
  <include file="openarm_bimanual_mjx.xml"/>

  <visual>
    <headlight diffuse="0.55 0.55 0.55" ambient="0.35 0.35 0.35" specular="0.1 0.1 0.1"/>
    <global azimuth="150" elevation="-15" offwidth="1600" offheight="1200"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.93 0.95 0.98" rgb2="0.55 0.63 0.73" width="64" height="384"/>
    <texture name="scene_floor" type="2d" builtin="checker" rgb1="0.62 0.66 0.71" rgb2="0.56 0.6 0.66" width="128" height="128"/>
    <material name="scene_floor" texture="scene_floor" texuniform="true" texrepeat="4 4"/>
  </asset>

  <worldbody>
    <light pos="1 -0.5 2.5" dir="-0.4 0.2 -1" directional="true" diffuse="0.5 0.5 0.5"/>
    <geom name="floor" type="plane" size="0 0 0.05" material="scene_floor"/>
  </worldbody>
</mujoco>
