whatsit_library(admission
  SOURCES admission.cc allowance.cc gate.cc watchdog.cc
  PUBLIC absl::statusor
  PRIVATE absl::cord absl::str_format)
