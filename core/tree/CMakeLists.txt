whatsit_library(tree
  SOURCES grouping.cc layout.cc objective.cc pegasos.cc search.cc
  PUBLIC whatsit::math)
