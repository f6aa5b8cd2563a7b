whatsit_test(e2e
  SOURCES accuracy_test.cc cli_test.cc registry_test.cc same_answer_test.cc
  PRIVATE whatsit::picture_writers whatsit::programs whatsit::render whatsit::rendered_files
          protobuf::libprotobuf)
add_dependencies(e2e_test whatsit whatsit-server whatsit_core)
target_compile_definitions(e2e_test PRIVATE WHATSIT_DATA_FOLDER="${PROJECT_SOURCE_DIR}/../shared/data")
set_source_files_properties(registry_test.cc PROPERTIES COMPILE_DEFINITIONS
  "WHATSIT_CMAKE=\"${CMAKE_COMMAND}\";WHATSIT_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";WHATSIT_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")

# So that the example is built as the library was, such as with sanitizers.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/example-settings.cmake CONTENT [[
set(CMAKE_CXX_COMPILER "${CMAKE_CXX_COMPILER}" CACHE STRING "")
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_TOOLCHAIN_FILE}" CACHE STRING "")
set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" CACHE STRING "")
]])

whatsit_test(limits
  SOURCES limits_test.cc
  PRIVATE whatsit::client whatsit::codec whatsit::programs system::opencv_imgproc)
add_dependencies(limits_test whatsit-server)

whatsit_test(fleet_e2e ONE_PROCESS
  SOURCES fleet_test.cc taught_server.cc video_test.cc whole_frames_test.cc
  PRIVATE whatsit::codec whatsit::programs whatsit::render whatsit::videos protobuf::libprotobuf
          system::opencv_imgproc)
add_dependencies(fleet_e2e_test whatsit whatsit-server)
target_compile_definitions(fleet_e2e_test PRIVATE WHATSIT_CLI="$<TARGET_FILE:whatsit>")
