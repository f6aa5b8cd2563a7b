whatsit_proto_library(model_proto ROOT ${PROJECT_SOURCE_DIR} PROTOS
  core/model/model.proto
)

whatsit_library(model
  SOURCES
    chunk.cc
    stored.cc
  PUBLIC whatsit::image
  PRIVATE whatsit::math whatsit::model_proto OpenSSL::Crypto)
