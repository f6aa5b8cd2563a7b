# Finds the libraries that the programs need besides those of core and the client. The Debian
# packages that provide them all are listed in packages.txt.

find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)

pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavdevice libavformat libavutil libswscale)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

whatsit_find_library(grpc++_reflection grpcpp/ext/proto_server_reflection_plugin.h)
