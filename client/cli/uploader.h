#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/tally.h"
#include "client/cpp/client.h"

namespace whatsit::cli {

// Stores views, and tells the user what became of each, in order.
//
// Views go down one stream at a time. Several streams would store them
// in another order on each run, and a model depends on that order.
class Uploader {
 public:
  Uploader(const Context& context, client::Client client)
      : context_(context), client_(std::move(client)), tally_(context.console, context.json) {}

  // A view that could not be made is reported in its turn. Only the server's failures are returned.
  absl::Status Add(Shot shot, absl::StatusOr<v1::AddObjectsRequest> view);
  // Waits until all are stored.
  absl::Status Flush();

  const Tally& tally() const { return tally_; }
  std::string Summary() const;

 private:
  void Record(const Shot& shot, const v1::ViewResult& result);

  const Context& context_;
  client::Client client_;
  std::optional<client::Upload> upload_;
  std::vector<Shot> pending_;
  Tally tally_;
  std::set<std::string> instances_;
  int updated_ = 0;
};

}  // namespace whatsit::cli
