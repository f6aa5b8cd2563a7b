whatsit_library(survey
  SOURCES place.cc questions.cc resolve.cc scene.cc survey.cc
  PUBLIC whatsit::model
  PRIVATE whatsit::math whatsit::scene system::opencv_imgproc)
