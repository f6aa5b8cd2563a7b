whatsit_library(manifold
  SOURCES
    angle_estimate.cc eigenspace.cc knots.cc pose_manifold.cc resample.cc sorted_search.cc
    view_spline.cc
  PUBLIC whatsit::image whatsit::math)
