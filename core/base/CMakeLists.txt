whatsit_library(base
  SOURCES parallel.cc random.cc status.cc
  PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::function_ref
  PRIVATE TBB::tbb)
