whatsit_proto_library(model_proto ROOT ${PROJECT_SOURCE_DIR} PROTOS
  core/model/eigenspace.proto
  core/model/model.proto
  core/model/tree_model.proto)

whatsit_library(model
  SOURCES
    chunk.cc fit.cc load.cc progress.cc stored.cc
    appearance.cc calibration.cc decoy_set.cc fold.cc gallery.cc study.cc
    tree_fit.cc tree_model.cc tree_model_stored.cc tree_training.cc
    eigenspace_fit.cc eigenspace_model.cc eigenspace_parts.cc
  PUBLIC whatsit::image
  PRIVATE
    whatsit::features whatsit::manifold whatsit::render whatsit::scene whatsit::tree
    whatsit::model_proto OpenSSL::Crypto)
