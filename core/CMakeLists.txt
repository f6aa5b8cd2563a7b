# In dependency order: a folder may link only those before it.
foreach(folder base math image codec render scene features search tree manifold model backbone survey dataset video report)
  add_subdirectory(${folder})
endforeach()
