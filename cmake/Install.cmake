# Installs core/, and nothing else, as the CMake package whatsit.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Headers keep their paths from the repository's root, below a folder of their own.
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/whatsit)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/whatsit)

get_property(core_folders DIRECTORY core PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS core_folders)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  list(APPEND core_targets ${targets})
endforeach()

add_library(whatsit_core INTERFACE)
add_library(whatsit::core ALIAS whatsit_core)
target_link_libraries(whatsit_core INTERFACE ${core_targets})

foreach(target IN LISTS core_targets ITEMS whatsit_core)
  string(REPLACE whatsit_ "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} INTERFACE cxx_std_20)
  install(TARGETS ${target} EXPORT whatsitTargets INCLUDES DESTINATION ${header_folder})
endforeach()

install(DIRECTORY core ${PROJECT_BINARY_DIR}/generated/core DESTINATION ${header_folder}
  FILES_MATCHING PATTERN "*.h")
install(EXPORT whatsitTargets NAMESPACE whatsit:: DESTINATION ${package_folder})
write_basic_package_version_file(whatsitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/CoreDependencies.cmake cmake/whatsitConfig.cmake
  ${PROJECT_BINARY_DIR}/whatsitConfigVersion.cmake DESTINATION ${package_folder})
