# A project of its own, which needs the installed core library and nothing else of whatsit.
cmake_minimum_required(VERSION 3.25)
project(offline LANGUAGES C CXX)

find_package(whatsit 0.1 REQUIRED COMPONENTS core)

add_executable(recognize recognize.cc)
target_link_libraries(recognize PRIVATE whatsit::core)
