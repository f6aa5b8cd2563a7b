# What find_package(whatsit) reads. It defines whatsit::core, and a target for each of its parts.

include(${CMAKE_CURRENT_LIST_DIR}/CoreDependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/whatsitTargets.cmake)
