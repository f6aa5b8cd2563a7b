whatsit_library(render
  SOURCES
    containers.cc designer.cc disturb.cc furniture.cc oddments.cc patch.cc rasteriser.cc render.cc
    sensor.cc stage.cc synthetic_object.cc texture.cc toys.cc turntable.cc
  PUBLIC whatsit::image absl::span
  PRIVATE whatsit::codec system::opencv_imgproc)
# The loops over three coordinates in OpenCV's small types are unrolled only at -O3.
set_source_files_properties(rasteriser.cc render.cc PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
