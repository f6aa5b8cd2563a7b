// Says what a picture shows, with an exported model and no server.

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/codec/decode.h"
#include "core/model/archive.h"

namespace {

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  std::ostringstream bytes;
  if (bytes << std::ifstream(path, std::ios::binary).rdbuf()) return std::move(bytes).str();
  return absl::NotFoundError("cannot read " + path);
}

absl::Status Recognize(const std::string& model_path, const std::string& picture_path) {
  ASSIGN_OR_RETURN(const std::string model_bytes, ReadFile(model_path));
  ASSIGN_OR_RETURN(const auto named, whatsit::NamedModel::Load(model_bytes));

  ASSIGN_OR_RETURN(const std::string picture_bytes, ReadFile(picture_path));
  ASSIGN_OR_RETURN(const whatsit::Picture picture, whatsit::DecodePicture(picture_bytes));
  const whatsit::Sighting sighting{.frame = {.rgb = picture.rgb}, .region = {.mask = picture.mask}};

  ASSIGN_OR_RETURN(const whatsit::Recognition found, named.model->Recognize(sighting, {}));
  const whatsit::Candidate& best = found.candidates.front();
  std::cout << (found.instance_known ? named.NameOf(best).instance : "unknown");
  if (found.angle_known) std::cout << " at " << best.pose->angle_degrees << " degrees";
  std::cout << '\n';
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: recognize MODEL PICTURE\n";
    return 2;
  }
  const absl::Status status = Recognize(argv[1], argv[2]);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
