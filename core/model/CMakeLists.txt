whatsit_proto_library(model_proto ROOT ${PROJECT_SOURCE_DIR} PROTOS
  core/model/eigenspace.proto
  core/model/model.proto
)

whatsit_library(model
  SOURCES
    chunk.cc
    eigenspace_fit.cc
    eigenspace_model.cc
    eigenspace_parts.cc
    stored.cc
  PUBLIC whatsit::image
  PRIVATE whatsit::manifold whatsit::scene whatsit::math whatsit::model_proto OpenSSL::Crypto)
