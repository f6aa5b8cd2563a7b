add_library(whatsit_test_support INTERFACE)
add_library(whatsit::test_support ALIAS whatsit_test_support)
target_link_libraries(whatsit_test_support INTERFACE whatsit::base GTest::gmock)

# Whatever runs the programs must also depend on them: add_dependencies(<target> whatsit whatsit-server).
whatsit_library(programs SOURCES programs.cc PUBLIC whatsit::sources)
target_compile_definitions(whatsit_programs PRIVATE
  WHATSIT_PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

whatsit_library(rendered_files
  SOURCES rendered_files.cc
  PUBLIC whatsit::base
  PRIVATE whatsit::codec whatsit::render whatsit::sources)

whatsit_proto_library(tiny_onnx ROOT ${PROJECT_SOURCE_DIR} PROTOS tests/support/tiny_onnx.proto)
whatsit_library(tiny_backbone
  SOURCES tiny_backbone.cc
  PUBLIC whatsit::backbone
  PRIVATE whatsit::sources whatsit::tiny_onnx)
target_compile_definitions(whatsit_tiny_backbone PRIVATE
  WHATSIT_HAS_ONNX_RUNTIME=$<BOOL:$<TARGET_PROPERTY:whatsit_backbone,HAS_ONNX_RUNTIME>>)

whatsit_library(videos
  SOURCES videos.cc
  PUBLIC whatsit::base system::opencv_core
  PRIVATE whatsit::sources whatsit::video_decoding absl::cleanup)

whatsit_library(labelled_frames
  SOURCES labelled_frames.cc
  PUBLIC whatsit::render whatsit::survey
  PRIVATE whatsit::report)

whatsit_library(collage SOURCES collage.cc PUBLIC whatsit::image PRIVATE system::opencv_imgproc)
