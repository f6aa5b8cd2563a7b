whatsit_test(cli_parts
  SOURCES cli_parts_test.cc
  PRIVATE whatsit::codec whatsit::issuer whatsit::programs whatsit::sources whatsit::terminal)

whatsit_test(video_decoding ONE_PROCESS
  SOURCES video_decoding_test.cc
  PRIVATE whatsit::programs whatsit::video_decoding whatsit::videos)
