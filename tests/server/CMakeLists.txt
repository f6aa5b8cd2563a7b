# A server below its RPCs, and so without gRPC.
whatsit_library(site
  SOURCES fake_engine.cc site.cc
  PUBLIC whatsit::backup whatsit::convert whatsit::features whatsit::programs)

add_library(whatsit_fake_engine INTERFACE)
add_library(whatsit::fake_engine ALIAS whatsit_fake_engine)
target_link_libraries(whatsit_fake_engine INTERFACE whatsit::rpc whatsit::site)

add_subdirectory(durability)
add_subdirectory(fixtures)

whatsit_test(site THREADS
  SOURCES backup_test.cc concurrency_test.cc refusal_test.cc store_test.cc training_test.cc
          warm_training_test.cc
  PRIVATE whatsit::site)

whatsit_test(background_arena SOURCES background_arena_test.cc PRIVATE whatsit::training TBB::tbb)

whatsit_test(registry SOURCES registry_test.cc PRIVATE whatsit::client whatsit::fake_engine)

whatsit_test(server_engine
  SOURCES engine_test.cc
  PRIVATE whatsit::client whatsit::fake_engine whatsit::render)

whatsit_test(admission THREADS
  SOURCES admission_test.cc authoriser_test.cc
  PRIVATE whatsit::access whatsit::admission whatsit::programs)

whatsit_test(service
  SOURCES access_test.cc flags_test.cc overload_test.cc plain_client.cc recognize_test.cc
          service_test.cc turnstile.cc watch_test.cc
  PRIVATE whatsit::client whatsit::codec whatsit::convert whatsit::fake_engine whatsit::issuer
          whatsit::server_startup whatsit::service PkgConfig::httplib spdlog::spdlog)
