// A robot's loop: learns the objects in PHOTOS/NAME/, then decides what to do about each frame.
// Files stand in for its camera, whose cv::Mat would go through whatsit::client::ColorImage.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>
#include <utility>

#include "client/cpp/client.h"

namespace {

namespace fs = std::filesystem;
namespace v1 = whatsit::v1;
using whatsit::client::Client;

// The server refuses what is left of a file that cannot be read.
v1::Image ReadPicture(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return whatsit::client::EncodedImage(std::move(bytes).str());
}

absl::Status Learn(const Client& client, const fs::path& photos) {
  whatsit::client::Upload upload = client.StartUpload();
  for (const fs::directory_entry& photo : fs::recursive_directory_iterator(photos)) {
    if (!photo.is_regular_file()) continue;
    v1::AddObjectsRequest view;
    view.set_instance(photo.path().parent_path().filename().string());
    *view.mutable_frame()->mutable_image() = ReadPicture(photo);
    if (absl::Status sent = upload.Add(std::move(view)); !sent.ok()) return sent;
  }
  const absl::StatusOr<v1::AddObjectsResponse> added = upload.Finish();
  if (!added.ok()) return added.status();
  for (const v1::ViewResult& result : added->results()) {
    if (result.outcome() == v1::ViewResult::REJECTED) std::cerr << result.reason() << '\n';
  }
  return client.Train().status();
}

// A failed call costs one frame and never ends the loop.
void Act(const Client& client, const fs::path& frame) {
  const absl::StatusOr<v1::RecognizeResponse> answer = client.Recognize(ReadPicture(frame));
  if (!answer.ok()) {
    std::cout << "wait: " << answer.status().message() << '\n';
  } else if (const v1::RecognizedObject& object = answer->objects(0); object.has_instance()) {
    std::cout << "pick up " << object.instance() << '\n';
  } else {
    std::cout << "leave it\n";
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4 || !fs::is_directory(argv[2])) {
    std::cerr << "usage: robot HOST:PORT PHOTO_FOLDER FRAME...\n";
    return 2;
  }
  const Client client(argv[1]);
  if (const absl::Status learned = Learn(client, argv[2]); !learned.ok()) {
    std::cerr << learned.message() << '\n';
    return 1;
  }
  for (const char* frame : std::span(argv + 3, argv + argc)) Act(client, frame);
  return 0;
}
