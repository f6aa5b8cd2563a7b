whatsit_library(backbone SOURCES without_runtime.cc PUBLIC whatsit::features)
