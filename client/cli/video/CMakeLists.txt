# FFmpeg takes a tenth of a second to load, so a program of its own reads videos for whatsit.
add_subdirectory(helper)

whatsit_library(video_reader
  SOURCES channel.cc reader.cc
  PUBLIC whatsit::video
  PRIVATE absl::cleanup)
