<!-- What the published scenes address by name in the model that they attach. -->
<mujoco>
  <asset>
    <material name="collision_material" rgba="0.8 0.2 0.2 0.5"/>
  </asset>
  <worldbody>
    <site name="arm_origin" size="0.02" rgba="1 0.8 0 1" group="4"/>
  </worldbody>
</mujoco>
