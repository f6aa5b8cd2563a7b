cmake_minimum_required(VERSION 3.25)
project(whatsit VERSION 0.1.0 DESCRIPTION "A shared object memory for robots" LANGUAGES C CXX)

include(cmake/Parts.cmake)
option(WHATSIT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WHATSIT_FUZZERS "Link the fuzzers, which takes clang" OFF)
option(WHATSIT_OPTIMISE_CORE_ONLY "Compile the rest quickly, as suits a sanitized build" OFF)
option(WHATSIT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Targets.cmake)

if(core IN_LIST WHATSIT_PARTS)
  include(cmake/CoreDependencies.cmake)
  add_subdirectory(core)
endif()

if(WHATSIT_OPTIMISE_CORE_ONLY)
  add_compile_options(-O0)
endif()

if(client IN_LIST WHATSIT_PARTS)
  include(cmake/ClientDependencies.cmake)
  find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
  add_subdirectory(proto)
  add_subdirectory(client/cpp)
endif()

if(programs IN_LIST WHATSIT_PARTS)
  include(cmake/Dependencies.cmake)
  add_subdirectory(server)
  add_subdirectory(client/cli)
  add_subdirectory(examples/demo)
  if(WHATSIT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

include(cmake/Install.cmake)
