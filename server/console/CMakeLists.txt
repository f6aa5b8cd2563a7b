set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${page} page/*.css page/*.html page/*.js page/*.svg)
list(TRANSFORM names PREPEND ${page}/ OUTPUT_VARIABLE files)
add_custom_command(OUTPUT assets.cc DEPENDS embed.cmake ${files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page} "-DNAMES=${names}" -DOUTPUT=assets.cc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

whatsit_library(console
  SOURCES api.cc console.cc pictures.cc plan.cc ${CMAKE_CURRENT_BINARY_DIR}/assets.cc
  PUBLIC whatsit::admission whatsit::http
  PRIVATE whatsit::codec whatsit::convert whatsit::dataset whatsit::service
          system::opencv_imgproc)
