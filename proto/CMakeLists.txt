# The messages stand apart from the service, so that code which only reads them does without gRPC.
whatsit_proto_library(messages ROOT ${CMAKE_CURRENT_SOURCE_DIR} PROTOS
  whatsit/v1/backup.proto whatsit/v1/image.proto whatsit/v1/models.proto whatsit/v1/objects.proto
  whatsit/v1/recognition.proto whatsit/v1/status.proto whatsit/v1/training.proto
  whatsit/v1/watch.proto)

whatsit_proto_library(service GRPC ROOT ${CMAKE_CURRENT_SOURCE_DIR} PROTOS
  whatsit/v1/object_database.proto)
target_link_libraries(whatsit_service PUBLIC whatsit::messages)
# No code refers to the service's descriptor, so the linker would drop it, and reflection could not
# describe the calls.
target_link_options(whatsit_service INTERFACE
  LINKER:--undefined=descriptor_table_whatsit_2fv1_2fobject_5fdatabase_2eproto)

whatsit_library(security SOURCES security.cc PUBLIC absl::statusor PRIVATE absl::strings)
