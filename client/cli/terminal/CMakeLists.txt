whatsit_library(terminal
  SOURCES console.cc printable.cc table.cc
  PRIVATE absl::strings absl::str_format)
