whatsit_library(store
  SOURCES chunk_lists.cc folder_lock.cc imported_objects.cc model_store.cc names.cc
          object_store.cc packed_view.cc records.cc schema.cc sqlite.cc sqlite_connection.cc view_writer.cc
  PUBLIC whatsit::messages whatsit::model absl::random_random
  PRIVATE absl::cleanup absl::time SQLite::SQLite3)
