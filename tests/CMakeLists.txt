find_package(GTest REQUIRED)
include(GoogleTest)

# whatsit_test(<name> SOURCES ... PRIVATE ...) defines the program <name>_test and registers its cases.
function(whatsit_test name)
  whatsit_program(${name}_test ${ARGN} whatsit::test_support GTest::gmock_main)
  target_compile_options(${name}_test PRIVATE -O1)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(support)
foreach(folder base math image codec render scene features tree manifold model dataset report)
  add_subdirectory(core/${folder})
endforeach()
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(e2e)
add_subdirectory(bench)
