#include "core/model/space_chunks.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/model/stored.h"
#include "core/model/tree_model.pb.h"

namespace whatsit {
namespace {

using StoredTier = stored::tree::Embedders::Tier;

absl::StatusOr<Describer> ReadDescriber(const Chunk& chunk) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Codebooks>(chunk));
  std::vector<Codebook> codebooks;
  for (const auto& entry : message.codebooks()) {
    Codebook::Parts parts{.attribute = static_cast<Attribute>(entry.attribute()),
                          .gamma = entry.gamma()};
    ASSIGN_OR_RETURN(parts.axes, FromStored(entry.axes()));
    ASSIGN_OR_RETURN(parts.words, FromStored(entry.words()));
    if (!Codebook::IsValid(parts)) return Inconsistent();
    codebooks.emplace_back(std::move(parts));
  }
  return Describer(std::move(codebooks));
}

absl::StatusOr<Embedder> ReadEmbedder(const StoredTier& tier, int inputs) {
  ASSIGN_OR_RETURN(QuantisedMatrix axes, Sized(tier.axes(), Embedder::kOutputs, inputs));
  ASSIGN_OR_RETURN(const Matrix offsets, Sized(tier.offsets(), 1, Embedder::kOutputs));
  return Embedder(std::move(axes), offsets);
}

absl::Status CheckBackbone(const std::string& needed, const Backbone* backbone) {
  if (backbone != nullptr && backbone->checksum() == needed) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "the model was trained with the backbone %.16s, and %s; give that backbone (--backbone), or "
      "train again",
      absl::CHexEscape(needed),
      backbone == nullptr ? "none is loaded"
                          : absl::StrFormat("the one loaded is %.16s", backbone->checksum())));
}

}  // namespace

Chunk CodebooksChunk(const Describer& describer) {
  stored::tree::Codebooks message;
  for (const Codebook& codebook : describer.codebooks()) {
    auto& entry = *message.add_codebooks();
    entry.set_attribute(static_cast<uint32_t>(codebook.parts().attribute));
    *entry.mutable_axes() = ToStored(codebook.parts().axes);
    *entry.mutable_words() = ToStored(codebook.parts().words);
    entry.set_gamma(codebook.parts().gamma);
  }
  return ToChunk(message);
}

Chunk EmbeddersChunk(const FeatureSpace& space) {
  stored::tree::Embedders message;
  for (int tier = 0; tier < space.tier_count(); ++tier) {
    const Embedder& embedder =
        tier == kFast ? space.embedders.fast : space.embedders.learned.value();
    StoredTier& entry = *message.add_tiers();
    *entry.mutable_axes() = ToStored(embedder.axes());
    *entry.mutable_offsets() = ToStored(embedder.offsets());
    *entry.mutable_decoy_identities() = ToStored(space.decoys[tier].identities);
    *entry.mutable_decoy_kinds() = ToStored(space.decoys[tier].kinds);
  }
  if (space.backbone) message.set_backbone_checksum(space.backbone->checksum());
  message.set_lai(space.lai);
  return ToChunk(message);
}

absl::StatusOr<std::shared_ptr<const FeatureSpace>> ReadFeatureSpace(
    const Chunk& codebooks, const Chunk& embedders, std::shared_ptr<const Backbone> backbone) {
  ASSIGN_OR_RETURN(Describer describer, ReadDescriber(codebooks));
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Embedders>(embedders));
  const bool fused = !message.backbone_checksum().empty();
  if (message.tiers_size() != (fused ? 2 : 1)) return Inconsistent();
  ASSIGN_OR_RETURN(Embedder fast, ReadEmbedder(message.tiers(kFast), describer.size()));
  FeatureSpace space{
      .describer = std::move(describer), .embedders = {std::move(fast)}, .lai = message.lai()};
  if (fused) {
    RETURN_IF_ERROR(CheckBackbone(message.backbone_checksum(), backbone.get()));
    ASSIGN_OR_RETURN(space.embedders.learned,
                     ReadEmbedder(message.tiers(kFused), backbone->size()));
    space.backbone = std::move(backbone);
  }
  for (int tier = 0; tier < message.tiers_size(); ++tier) {
    const StoredTier& entry = message.tiers(tier);
    Decoys& decoys = space.decoys.emplace_back();
    ASSIGN_OR_RETURN(decoys.identities,
                     Sized(entry.decoy_identities(), kAnyRows, IdentitySize(tier)));
    ASSIGN_OR_RETURN(decoys.kinds, Sized(entry.decoy_kinds(), kAnyRows, KindSize(tier)));
  }
  return std::make_shared<const FeatureSpace>(std::move(space));
}

}  // namespace whatsit
