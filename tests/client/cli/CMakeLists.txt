whatsit_test(cli_parts
  SOURCES cli_parts_test.cc
  PRIVATE whatsit::codec whatsit::programs whatsit::sources whatsit::terminal)
