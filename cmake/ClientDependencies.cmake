# Finds the libraries of client/cpp/ and proto/. The installed package includes this file too.

find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)

pkg_check_modules(grpc REQUIRED IMPORTED_TARGET grpc++)

include(${CMAKE_CURRENT_LIST_DIR}/FindLibrary.cmake)
whatsit_find_library(opencv_core opencv2/core.hpp)
