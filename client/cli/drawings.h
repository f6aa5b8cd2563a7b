#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "client/cli/shots.h"
#include "client/cpp/client.h"

namespace whatsit::cli {

// A folder of pictures with their answers drawn on them.
class Drawings {
 public:
  // The client fetches the best matching views.
  Drawings(client::Client client, std::filesystem::path folder)
      : client_(std::move(client)), folder_(std::move(folder)) {}

  // Writes the file `stem`.png.
  absl::Status Write(const std::string& stem, const Shot& shot,
                     const v1::RecognizeResponse& response);

 private:
  // Empty if there is none to be had, as for an imported model.
  cv::Mat3b BestView(const v1::RecognizedObject& object);

  client::Client client_;
  std::filesystem::path folder_;
  std::map<std::string, cv::Mat3b> thumbnail_of_view_;
};

}  // namespace whatsit::cli
