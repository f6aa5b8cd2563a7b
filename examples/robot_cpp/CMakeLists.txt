# A project of its own, which takes the client from an installed whatsit or from its repository.
cmake_minimum_required(VERSION 3.25)
project(robot LANGUAGES C CXX)

set(WHATSIT_GIT_URL "" CACHE STRING "Where to fetch whatsit from. Empty: it is installed")
set(WHATSIT_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")

if(WHATSIT_GIT_URL)
  include(FetchContent)
  set(WHATSIT_PARTS client)
  FetchContent_Declare(whatsit GIT_REPOSITORY ${WHATSIT_GIT_URL} GIT_TAG ${WHATSIT_GIT_TAG})
  FetchContent_MakeAvailable(whatsit)
else()
  find_package(whatsit 0.1 REQUIRED COMPONENTS client)
endif()

add_executable(robot robot.cc)
target_link_libraries(robot PRIVATE whatsit::client)
