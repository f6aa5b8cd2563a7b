# The peers are needed by nothing else, so a build goes on without them. `./run bench` installs them.
find_path(PEERS_INCLUDE_DIR opencv2/features2d.hpp PATH_SUFFIXES opencv4)
find_path(linear_INCLUDE_DIR linear.h)
find_package(faiss QUIET)
if(NOT PEERS_INCLUDE_DIR OR NOT linear_INCLUDE_DIR OR NOT faiss_FOUND)
  message(STATUS "Leaving out the benchmarks: the packages for bench in packages.txt are missing")
  return()
endif()
whatsit_find_library(linear linear.h)
whatsit_find_library(opencv_features2d opencv2/features2d.hpp)
whatsit_find_library(opencv_flann opencv2/flann.hpp)

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cc peers/*.cc)
whatsit_program(whatsit-bench
  SOURCES benchmark.cc catalogue.cc disturbances.cc exam.cc growth.cc fleet.cc main.cc product.cc rgbd_exam.cc
          cluttered_frames.cc contest.cc frame_sets.cc rooms.cc splits.cc standings.cc trials.cc ${benchmarks}
  PRIVATE whatsit::client whatsit::programs whatsit::rendered_files whatsit::report whatsit::terminal
          whatsit::manifold whatsit::model whatsit::scene whatsit::render whatsit::tree system::linear
          PkgConfig::grpc system::opencv_features2d system::opencv_flann system::opencv_imgproc
          whatsit::backbone whatsit::collage whatsit::labelled_frames whatsit::service faiss)
add_dependencies(whatsit-bench whatsit whatsit-server)
set_source_files_properties(main.cc PROPERTIES COMPILE_DEFINITIONS
  "WHATSIT_DATA_FOLDER=\"${PROJECT_SOURCE_DIR}/../shared/data\";WHATSIT_OUTPUT_FOLDER=\"${PROJECT_BINARY_DIR}/bench\"")
set_source_files_properties(benchmarks/backbone.cc PROPERTIES COMPILE_DEFINITIONS
  "WHATSIT_BACKBONES=\"${PROJECT_SOURCE_DIR}/build/backbones\"")
set_source_files_properties(benchmarks/python.cc PROPERTIES COMPILE_DEFINITIONS
  "WHATSIT_TESTS_FOLDER=\"${PROJECT_SOURCE_DIR}/tests\"")
set_source_files_properties(peers/vector_search.cc PROPERTIES COMPILE_OPTIONS ${OpenMP_CXX_FLAGS})
