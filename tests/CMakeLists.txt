find_package(GTest REQUIRED)
include(GoogleTest)

# whatsit_test(<name> [ONE_PROCESS] [SLOW] [THREADS] SOURCES ... PRIVATE ...) defines the program
# <name>_test and registers its cases.
#   ONE_PROCESS  They run together, because they share a trained model.
#   SLOW         `./run test` leaves them out; `./run check slow` runs them.
#   THREADS      `./run check threads` runs them under ThreadSanitizer, so they must not start gRPC.
add_custom_target(quick_tests)
add_custom_target(slow_tests)
add_custom_target(thread_tests)
function(whatsit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ONE_PROCESS;SLOW;THREADS" "" "")
  whatsit_program(${name}_test ${arg_UNPARSED_ARGUMENTS} whatsit::test_support GTest::gmock_main)
  if(NOT WHATSIT_OPTIMISE_CORE_ONLY OR CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/core/")
    target_compile_options(${name}_test PRIVATE -O1)
  endif()
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  # One label says both, because gtest_discover_tests cannot pass on a list.
  set(label quick)
  if(arg_SLOW)
    set(label slow)
    add_dependencies(slow_tests ${name}_test)
  else()
    add_dependencies(quick_tests ${name}_test)
  endif()
  if(arg_THREADS)
    string(APPEND label -threads)
    add_dependencies(thread_tests ${name}_test)
  endif()
  if(arg_ONE_PROCESS)
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES LABELS ${label})
  else()
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
      PROPERTIES LABELS ${label})
  endif()
endfunction()

# whatsit_pytest(<name> [SLOW] <file or folder>...) registers one run of pytest, with the fixtures
# of conftest.py, which start the programs.
function(whatsit_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SLOW "" "")
  set(label quick)
  if(arg_SLOW)
    set(label slow)
  endif()
  add_dependencies(${label}_tests whatsit whatsit-server whatsit-demo-pictures)
  add_test(NAME ${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/python/run pytest ${arg_UNPARSED_ARGUMENTS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT WHATSIT_BIN=$<TARGET_FILE_DIR:whatsit-server>)
endfunction()

add_subdirectory(support)
foreach(folder base math image codec render scene features search tree manifold model survey backbone dataset video report)
  add_subdirectory(core/${folder})
endforeach()
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(console)
add_subdirectory(e2e)
add_subdirectory(examples)
add_subdirectory(packages)
add_subdirectory(fuzz)
add_subdirectory(bench)
