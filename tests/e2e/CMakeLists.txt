whatsit_test(e2e
  SOURCES accuracy_test.cc cli_test.cc
  PRIVATE whatsit::codec whatsit::programs whatsit::rendered_files protobuf::libprotobuf)
add_dependencies(e2e_test whatsit whatsit-server)
target_compile_definitions(e2e_test PRIVATE WHATSIT_DATA_FOLDER="${PROJECT_SOURCE_DIR}/../shared/data")
