#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/entry.h"
#include "tests/support/programs.h"

namespace whatsit::bench {

// Numbers by the keys of `whatsit eval --json`.
using Scores = std::map<std::string, double>;

// A database that has been taught through the CLI, and the server that serves it.
class Product {
 public:
  // Starts a server with default settings, then runs `whatsit add` and `whatsit train`.
  static absl::StatusOr<std::unique_ptr<Product>> Teach(const std::vector<Entry>& views,
                                                        const std::string& method = "tree");

  double add_seconds() const { return add_seconds_; }
  double train_seconds() const { return train_seconds_; }
  const std::string& address() const { return server_->address(); }

  // Serves the same database from a new process.
  absl::Status Restart(const std::vector<std::string>& server_flags);

  // Runs `whatsit add --train`.
  absl::Status Learn(const std::vector<Entry>& views) const;
  // Runs `whatsit train --follow`.
  absl::Status AwaitRefit() const { return Run({"train", "--follow"}).status(); }

  // Runs `whatsit eval`. Fails if any view does.
  absl::StatusOr<Scores> Evaluate(const std::vector<Entry>& views) const;

 private:
  Product() = default;

  // Returns the standard output.
  absl::StatusOr<std::string> Run(const std::vector<std::string>& arguments) const;

  TemporaryFolder folder_;
  std::unique_ptr<ServerProcess> server_;
  double add_seconds_ = 0;
  double train_seconds_ = 0;
};

}  // namespace whatsit::bench
