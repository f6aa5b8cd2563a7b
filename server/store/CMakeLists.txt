whatsit_library(store
  SOURCES folder_lock.cc model_store.cc object_store.cc packed_view.cc schema.cc sqlite.cc
          view_writer.cc
  PUBLIC whatsit::messages whatsit::model absl::random_random
  PRIVATE absl::cleanup SQLite::SQLite3)
