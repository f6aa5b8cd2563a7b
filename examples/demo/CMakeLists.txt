whatsit_program(whatsit-demo-pictures
  SOURCES pictures.cc
  PRIVATE whatsit::codec whatsit::render whatsit::sources)
