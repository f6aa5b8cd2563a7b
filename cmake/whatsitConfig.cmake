# What find_package(whatsit [COMPONENTS client core]) reads. It defines whatsit::client and
# whatsit::core, and looks only for the dependencies of those that are asked for.

if(NOT whatsit_FIND_COMPONENTS)
  set(whatsit_FIND_COMPONENTS client core)
endif()

set(whatsit_client_dependencies ClientDependencies.cmake)
set(whatsit_core_dependencies CoreDependencies.cmake)

foreach(whatsit_part IN LISTS whatsit_FIND_COMPONENTS)
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/whatsit-${whatsit_part}.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/${whatsit_${whatsit_part}_dependencies})
    include(${CMAKE_CURRENT_LIST_DIR}/whatsit-${whatsit_part}.cmake)
    set(whatsit_${whatsit_part}_FOUND TRUE)
  elseif(whatsit_FIND_REQUIRED_${whatsit_part})
    set(whatsit_FOUND FALSE)
    set(whatsit_NOT_FOUND_MESSAGE
      "'${whatsit_part}' is not installed. The components are client and core; see WHATSIT_PARTS.")
  endif()
endforeach()
