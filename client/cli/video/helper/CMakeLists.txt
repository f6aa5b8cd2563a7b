whatsit_library(video_decoding
  SOURCES container.cc decoder.cc ffmpeg.cc pixels.cc serve.cc
  PUBLIC whatsit::video_reader PkgConfig::ffmpeg)

whatsit_program(whatsit-video SOURCES main.cc PRIVATE whatsit::video_decoding)
