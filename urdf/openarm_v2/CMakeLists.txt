# Written by `openarm-models build`. Change the description, not this file.
cmake_minimum_required(VERSION 3.16)
project(openarm_v2 NONE)

find_package(ament_cmake REQUIRED)

set(ALSO_AS "" CACHE STRING "A second name to install under, for launch files that ask for another package")
if(ALSO_AS)
  ament_index_register_resource(packages CONTENT "" PACKAGE_NAME ${ALSO_AS})
endif()

foreach(name ${PROJECT_NAME} ${ALSO_AS})
  install(FILES
    "openarm_left.urdf" "openarm_left.srdf" "openarm_left.urdf.xacro"
    "openarm_right.urdf" "openarm_right.srdf" "openarm_right.urdf.xacro"
    "openarm_bimanual.urdf" "openarm_bimanual.srdf" "openarm_bimanual.urdf.xacro"
    "openarm_pedestal.urdf" "openarm_pedestal.srdf" "openarm_pedestal.urdf.xacro"
    "openarm_cell.urdf" "openarm_cell.srdf" "openarm_cell.urdf.xacro"
    DESTINATION share/${name})
  install(DIRECTORY assets config launch rviz urdf DESTINATION share/${name})
  install(DIRECTORY meshes DESTINATION share/${name} OPTIONAL)
  install(FILES LICENSE NOTICE DESTINATION share/${name} OPTIONAL)
endforeach()

ament_package()
