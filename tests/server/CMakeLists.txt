whatsit_library(fake_engine SOURCES fake_engine.cc PUBLIC whatsit::rpc whatsit::programs)

whatsit_test(server
  SOURCES registry_test.cc store_test.cc training_test.cc
          warm_training_test.cc
  PRIVATE whatsit::client whatsit::codec whatsit::fake_engine whatsit::server_startup
          whatsit::service spdlog::spdlog TBB::tbb)

whatsit_test(server_engine
  SOURCES engine_test.cc
  PRIVATE whatsit::client whatsit::fake_engine whatsit::render)

whatsit_test(admission THREADS
  SOURCES admission_test.cc authoriser_test.cc
  PRIVATE whatsit::access whatsit::admission whatsit::programs)

whatsit_test(service
  SOURCES access_test.cc flags_test.cc load_test.cc plain_client.cc recognize_test.cc
          service_test.cc turnstile.cc
  PRIVATE whatsit::client whatsit::codec whatsit::convert whatsit::fake_engine whatsit::issuer
          whatsit::server_startup whatsit::service PkgConfig::httplib spdlog::spdlog)
