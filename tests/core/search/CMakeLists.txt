whatsit_test(search
  SOURCES clutter_search_test.cc
  PRIVATE whatsit::collage whatsit::render whatsit::search hwy::hwy)
