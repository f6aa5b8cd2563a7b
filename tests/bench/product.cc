#include "tests/bench/product.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"
#include "tests/bench/splits.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {

absl::StatusOr<std::unique_ptr<Product>> Product::Teach(const std::vector<Entry>& views,
                                                        const std::string& method) {
  std::unique_ptr<Product> product(new Product);
  const std::string manifest = product->folder_ / "taught.csv";
  RETURN_IF_ERROR(cli::WriteFile(manifest, ManifestText(views)));
  RETURN_IF_ERROR(product->Restart({}));
  const Stopwatch adding;
  RETURN_IF_ERROR(product->Run({"add", manifest}).status());
  product->add_seconds_ = adding.Seconds();
  const Stopwatch training;
  RETURN_IF_ERROR(product->Run({"train", "--method", method}).status());
  product->train_seconds_ = training.Seconds();
  return product;
}

absl::Status Product::Restart(const std::vector<std::string>& server_flags) {
  if (server_) server_->Stop();
  ASSIGN_OR_RETURN(server_, ServerProcess::Start(folder_ / "data", server_flags));
  return absl::OkStatus();
}

absl::Status Product::Learn(const std::vector<Entry>& views) const {
  const std::string manifest = folder_ / "more.csv";
  RETURN_IF_ERROR(cli::WriteFile(manifest, ManifestText(views)));
  return Run({"add", manifest, "--train"}).status();
}

absl::StatusOr<Scores> Product::Evaluate(const std::vector<Entry>& views) const {
  const std::string manifest = folder_ / "asked.csv";
  RETURN_IF_ERROR(cli::WriteFile(manifest, ManifestText(views)));
  ASSIGN_OR_RETURN(const std::string json, Run({"--json", "eval", manifest}));
  google::protobuf::Struct line;
  if (!google::protobuf::util::JsonStringToMessage(json, &line).ok()) {
    return absl::InternalError("`whatsit eval` printed no JSON: " + json);
  }
  Scores scores;
  for (const auto& [key, value] : line.fields()) scores[key] = value.number_value();
  return scores;
}

absl::StatusOr<std::string> Product::Run(const std::vector<std::string>& arguments) const {
  const ProgramResult result = server_->Cli(arguments);
  if (result.exit_status == 0) return result.out;
  return absl::InternalError(
      absl::StrCat("`whatsit ", absl::StrJoin(arguments, " "), "` failed:\n", result.err));
}

}  // namespace whatsit::bench
