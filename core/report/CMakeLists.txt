whatsit_library(report
  SOURCES chart.cc confusions.cc draw.cc figures.cc html_report.cc lettering.cc markup.cc
          measures.cc scene_score.cc
  PUBLIC whatsit::base absl::span system::opencv_core
  PRIVATE whatsit::codec whatsit::image PkgConfig::stb system::opencv_imgproc)

find_file(WHATSIT_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font that is compiled in"
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)
set_source_files_properties(lettering.cc PROPERTIES
  COMPILE_DEFINITIONS WHATSIT_FONT="${WHATSIT_FONT}" OBJECT_DEPENDS ${WHATSIT_FONT})
