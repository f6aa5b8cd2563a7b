whatsit_test(client SOURCES client_test.cc PRIVATE whatsit::client whatsit::fake_engine PkgConfig::grpc)
