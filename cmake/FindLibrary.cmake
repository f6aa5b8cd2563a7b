# Defines the target system::<library> for a library that ships no usable CMake or pkg-config file.
# OpenCV's comes only with all of its modules, and oneDNN's asks for OpenCL headers.
function(whatsit_find_library library header)
  if(TARGET system::${library})
    return()
  endif()
  find_library(${library}_LIBRARY ${library} REQUIRED)
  find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES opencv4 REQUIRED)
  add_library(system::${library} UNKNOWN IMPORTED)
  set_target_properties(system::${library} PROPERTIES
    IMPORTED_LOCATION ${${library}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endfunction()
