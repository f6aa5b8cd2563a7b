whatsit_proto_library(backbone_proto ROOT ${PROJECT_SOURCE_DIR} PROTOS core/backbone/backbone.proto)

whatsit_library(backbone
  SOURCES description.cc input.cc load.cc pooling.cc
  PUBLIC whatsit::features
  PRIVATE whatsit::backbone_proto whatsit::model system::opencv_imgproc ${CMAKE_DL_LIBS})

# ONNX Runtime is optional. Only its headers are compiled against: the library is opened at run time.
set(WHATSIT_ONNX_ROOT ${PROJECT_SOURCE_DIR}/build/onnxruntime CACHE PATH
  "Where ONNX Runtime's include/ and lib/ are, if not among the system's")
find_path(onnx_headers onnxruntime_cxx_api.h NO_CACHE
  HINTS ${WHATSIT_ONNX_ROOT}/include PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(onnx_library onnxruntime NO_CACHE HINTS ${WHATSIT_ONNX_ROOT}/lib)
if(onnx_headers AND onnx_library)
  target_sources(whatsit_backbone PRIVATE network.cc runtime.cc)
  set_target_properties(whatsit_backbone PROPERTIES HAS_ONNX_RUNTIME ON)
  target_include_directories(whatsit_backbone SYSTEM PRIVATE ${onnx_headers})
  set_source_files_properties(runtime.cc PROPERTIES
    COMPILE_DEFINITIONS "WHATSIT_ONNX_LIBRARY=\"${onnx_library}\"")
else()
  message(STATUS "Leaving out backbones: `./run backbone` installs ONNX Runtime")
  target_sources(whatsit_backbone PRIVATE no_network.cc)
endif()
