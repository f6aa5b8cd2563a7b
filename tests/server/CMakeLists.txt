whatsit_library(fake_engine SOURCES fake_engine.cc PUBLIC whatsit::rpc whatsit::programs)

whatsit_test(server
  SOURCES flags_test.cc recognize_test.cc registry_test.cc service_test.cc store_test.cc training_test.cc
          warm_training_test.cc
  PRIVATE whatsit::client whatsit::codec whatsit::fake_engine whatsit::server_startup
          whatsit::service spdlog::spdlog TBB::tbb)

whatsit_test(server_engine
  SOURCES engine_test.cc
  PRIVATE whatsit::client whatsit::fake_engine whatsit::render)
