# Installs the programs, and the libraries as the CMake package whatsit.

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Headers keep the paths by which they are included, below a folder of their own.
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/whatsit)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/whatsit)

# whatsit_install_part(<component> <folder>...) installs the libraries below those folders.
function(whatsit_install_part part)
  foreach(folder IN LISTS ARGN)
    whatsit_targets_below(${PROJECT_SOURCE_DIR}/${folder} targets)
    foreach(target IN LISTS targets)
      string(REPLACE whatsit_ "" name ${target})
      set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    endforeach()
    install(TARGETS ${targets} EXPORT whatsit-${part} INCLUDES DESTINATION ${header_folder})
  endforeach()
  install(EXPORT whatsit-${part} NAMESPACE whatsit:: DESTINATION ${package_folder})
endfunction()

if(core IN_LIST WHATSIT_PARTS)
  whatsit_install_part(core core)
  install(DIRECTORY core ${PROJECT_BINARY_DIR}/generated/core DESTINATION ${header_folder}
    FILES_MATCHING PATTERN "*.h")
endif()

if(client IN_LIST WHATSIT_PARTS)
  whatsit_install_part(client proto client/cpp)
  install(DIRECTORY client/cpp DESTINATION ${header_folder}/client
    FILES_MATCHING PATTERN "*.h" REGEX "/(connection|explain)\\.h$" EXCLUDE)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/whatsit DESTINATION ${header_folder}
    FILES_MATCHING PATTERN "*.h")
endif()

# Before 1.0, a minor version may change the interface.
write_basic_package_version_file(whatsitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ClientDependencies.cmake cmake/CoreDependencies.cmake cmake/FindLibrary.cmake
  cmake/whatsitConfig.cmake ${PROJECT_BINARY_DIR}/whatsitConfigVersion.cmake
  DESTINATION ${package_folder})

if(programs IN_LIST WHATSIT_PARTS)
  install(TARGETS whatsit whatsit-server whatsit-video COMPONENT programs)
  install(DIRECTORY proto/whatsit DESTINATION ${CMAKE_INSTALL_DATADIR}/whatsit/proto
    COMPONENT programs)
  install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
  include(cmake/Package.cmake)
endif()
