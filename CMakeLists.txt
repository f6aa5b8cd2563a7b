cmake_minimum_required(VERSION 3.25)
project(whatsit VERSION 0.1.0 DESCRIPTION "A shared object memory for robots" LANGUAGES C CXX)

option(WHATSIT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WHATSIT_CORE_ONLY "Build the core library alone, without gRPC, SQLite or the tests" OFF)
option(WHATSIT_FUZZERS "Link the fuzzers, which takes clang" OFF)
option(WHATSIT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/CoreDependencies.cmake)
include(cmake/Targets.cmake)

if(WHATSIT_CORE_ONLY)
  # So that it can go into a shared library, such as a ROS component.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
add_subdirectory(core)
include(cmake/Install.cmake)
if(WHATSIT_CORE_ONLY)
  return()
endif()

include(cmake/Dependencies.cmake)
add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(client/cpp)
add_subdirectory(client/cli)
add_subdirectory(examples/demo)

if(WHATSIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
