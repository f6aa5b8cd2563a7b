# Finds the libraries of core/. The installed package includes this file too.

find_package(absl REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(Protobuf REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF REQUIRED)

pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(heif REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp libwebpdemux)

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

whatsit_find_library(csv csv.h)
whatsit_find_library(dnnl dnnl.h)
whatsit_find_library(opencv_core opencv2/core.hpp)
whatsit_find_library(opencv_imgproc opencv2/imgproc.hpp)
