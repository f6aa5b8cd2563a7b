whatsit_library(scene
  SOURCES
    change_detector.cc locate.cc outline.cc
    backdrop.cc backdrop_segmentation.cc trim.cc
    planes.cc point_grid.cc room.cc
    bodies.cc convex_parts.cc dark_patches.cc depth_segmentation.cc footing.cc minor_parts.cc
    part_shapes.cc trace.cc
    extent.cc gaze.cc upright_box.cc
  PUBLIC whatsit::image
  PRIVATE whatsit::math system::opencv_imgproc)
# The loops over three coordinates in OpenCV's small types are unrolled only at -O3.
set_source_files_properties(gaze.cc planes.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
