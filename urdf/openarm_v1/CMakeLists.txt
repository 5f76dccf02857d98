# Written by `openarm-models build`. Change the description, not this file.
cmake_minimum_required(VERSION 3.16)
project(openarm_v1 NONE)

find_package(ament_cmake REQUIRED)

install(FILES
  "openarm.urdf" "openarm.srdf" "openarm.urdf.xacro"
  "openarm_bimanual.urdf" "openarm_bimanual.srdf" "openarm_bimanual.urdf.xacro"
  DESTINATION share/${PROJECT_NAME})
install(DIRECTORY launch rviz DESTINATION share/${PROJECT_NAME})
install(DIRECTORY meshes DESTINATION share/${PROJECT_NAME} OPTIONAL)

ament_package()
