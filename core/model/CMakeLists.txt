whatsit_proto_library(model_proto ROOT ${PROJECT_SOURCE_DIR} PROTOS
  core/model/archive.proto
  core/model/eigenspace.proto
  core/model/model.proto
  core/model/tree_model.proto)

whatsit_library(model
  SOURCES
    archive.cc
    advisor.cc chunk.cc fit.cc load.cc progress.cc stored.cc training_set.cc update.cc
    appearance.cc calibration.cc decoy_set.cc embedders.cc fold.cc gallery.cc inheritance.cc
    object_chunk.cc reliefs.cc space_chunks.cc study.cc taught_object.cc
    tree_fit.cc tree_model.cc tree_parts.cc tree_training.cc
    search.cc search_index.cc
    eigenspace_fit.cc eigenspace_model.cc eigenspace_parts.cc
  PUBLIC whatsit::image
  PRIVATE
    whatsit::features whatsit::manifold whatsit::render whatsit::scene whatsit::tree
    whatsit::search whatsit::model_proto OpenSSL::Crypto)
