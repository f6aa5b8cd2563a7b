whatsit_library(manifold
  SOURCES angle_estimate.cc knots.cc pose_manifold.cc view_spline.cc
  PUBLIC whatsit::math)
