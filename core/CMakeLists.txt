# In dependency order: a folder may link only those before it.
foreach(folder base math image codec render scene features tree manifold model backbone survey dataset report)
  add_subdirectory(${folder})
endforeach()
