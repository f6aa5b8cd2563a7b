whatsit_library(features
  SOURCES
    codebook.cc describer.cc embedder.cc embedder_fit.cc gaussian_basis.cc height_map.cc
    kernel_descriptors.cc pixel_attributes.cc pixel_kernels.cc pose_descriptor.cc relief.cc sketch.cc
  PUBLIC whatsit::image whatsit::math
  PRIVATE hwy::hwy system::opencv_imgproc)
