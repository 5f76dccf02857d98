<!-- The world site, cameras and sensors that users of the published bimanual model address by name. -->
<mujoco>
  <worldbody>
    <site name="world_site"/>
    <camera name="front_camera" mode="track" pos="0 2 0.5" xyaxes="-1 0 0 0 0 1" fovy="90"/>
    <camera name="side_camera" mode="track" pos="-2 0 0.5" xyaxes="0 -1 0 0 0 1" fovy="90"/>
  </worldbody>
  <sensor>
    <framepos name="world_site_pos" objtype="site" objname="world_site"/>
    <framequat name="world_site_quat" objtype="site" objname="world_site"/>
    <framelinvel name="world_site_linvel" objtype="site" objname="world_site"/>
    <frameangvel name="world_site_angvel" objtype="site" objname="world_site"/>
    <velocimeter name="world_site_vel" site="world_site"/>
  </sensor>
</mujoco>
