# In dependency order: a folder may link only those before it.
foreach(folder base math image codec render scene features search tree manifold model backbone survey dataset video report)
  add_subdirectory(${folder})
endforeach()

add_library(whatsit_core INTERFACE)
add_library(whatsit::core ALIAS whatsit_core)
whatsit_targets_below(${CMAKE_CURRENT_SOURCE_DIR} parts)
list(REMOVE_ITEM parts whatsit_core)
target_link_libraries(whatsit_core INTERFACE ${parts})
foreach(part IN LISTS parts)
  target_compile_features(${part} INTERFACE cxx_std_20)
endforeach()
