whatsit_library(search
  SOURCES
    alignment.cc clutter_search.cc look_alikes.cc pyramid.cc responses.cc scan.cc
    scan_kernels.cc segmentation.cc shortlist.cc stencil.cc view_template.cc
  PUBLIC whatsit::features
  PRIVATE hwy::hwy system::opencv_imgproc)
