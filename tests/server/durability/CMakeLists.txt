whatsit_library(trials
  SOURCES faulty_disk.cc trials.cc
  PUBLIC whatsit::site SQLite::SQLite3
  PRIVATE spdlog::spdlog)

whatsit_test(durability SOURCES trials_test.cc PRIVATE whatsit::trials)
target_compile_definitions(durability_test PRIVATE WHATSIT_ROUNDS=1)

whatsit_test(durability_long SLOW SOURCES trials_test.cc PRIVATE whatsit::trials)
target_compile_definitions(durability_long_test PRIVATE WHATSIT_ROUNDS=20)

whatsit_test(real_server SLOW
  SOURCES real_server_test.cc
  PRIVATE whatsit::client whatsit::programs whatsit::render)
add_dependencies(real_server_test whatsit-server)
