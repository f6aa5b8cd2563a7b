# Which parts are built. Only their dependencies need to be there.

if(PROJECT_IS_TOP_LEVEL)
  set(usual_parts core client programs)
else()
  set(usual_parts core client)
  # The other project builds just what it links, and installs none of it.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()
set(WHATSIT_PARTS ${usual_parts} CACHE STRING "A list of some of: core, client, programs")

if(NOT "${WHATSIT_PARTS};" MATCHES "^((core|client|programs);)+$")
  message(FATAL_ERROR "WHATSIT_PARTS is '${WHATSIT_PARTS}'; list some of core;client;programs")
endif()

if(programs IN_LIST WHATSIT_PARTS)
  set(WHATSIT_PARTS core client programs)
else()
  # So that core can go into a shared library too.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
