#include <algorithm>
#include <set>
#include <span>

#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/cli/inputs.h"
#include "client/cli/json_line.h"
#include "client/cli/records.h"
#include "client/cli/wording.h"
#include "client/cpp/client.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// The server reports on an upload only at its end, so a long one is cut up.
constexpr size_t kViewsPerUpload = 1000;

absl::StatusOr<v1::AddObjectsRequest> MakeView(const Input& input) {
  RETURN_IF_ERROR(CheckText({input.instance, input.category}));
  v1::AddObjectsRequest view;
  RETURN_IF_ERROR(FillRequest(input, *view.mutable_frame(), *view.mutable_region()));
  if (input.instance.empty()) {
    return absl::InvalidArgumentError(
        "no instance is named; use --instance NAME, --pattern or a manifest's instance column");
  }
  view.set_instance(input.instance);
  view.set_category(input.category);
  const auto& [angle, elevation] = input.viewpoint;
  if (angle) view.set_angle_degrees(*angle);
  if (elevation) view.set_elevation_degrees(*elevation);
  return view;
}

// Views go down one stream at a time, without waiting for replies. Several streams would store them
// in another order on each run, and a model depends on that order.
class Uploader {
 public:
  explicit Uploader(const Context& context)
      : context_(context), client_(context.server), failed_(context.console, context.json) {}

  absl::Status SendAll(std::span<const Input> inputs) {
    for (size_t first = 0; first < inputs.size(); first += kViewsPerUpload) {
      RETURN_IF_ERROR(Send(inputs, first, std::min(first + kViewsPerUpload, inputs.size())));
    }
    return absl::OkStatus();
  }

  bool stored_any() const { return !instances_.empty(); }
  const FailedInputs& failed() const { return failed_; }

  std::string Summary() const {
    return absl::StrFormat("Stored %s of %s%s.", Count(added_ + updated_, "view"),
                           Count(std::ssize(instances_), "object"),
                           updated_ > 0 ? absl::StrFormat(" (%d already there)", updated_) : "");
  }

 private:
  absl::Status Send(std::span<const Input> inputs, size_t first, size_t end) {
    client::Upload upload = client_.StartUpload();
    std::vector<absl::Status> read;
    for (size_t i = first; i < end; ++i) {
      const absl::StatusOr<v1::AddObjectsRequest> view = MakeView(inputs[i]);
      read.push_back(view.status());
      if (view.ok()) RETURN_IF_ERROR(upload.Add(*view));
      context_.console.ShowCount("adding", i + 1, inputs.size());
    }
    ASSIGN_OR_RETURN(const v1::AddObjectsResponse response, upload.Finish());
    auto result = response.results().begin();
    for (size_t i = first; i < end; ++i) {
      if (read[i - first].ok()) {
        Record(inputs[i], *result++);
      } else {
        failed_.Report(inputs[i], read[i - first]);
      }
    }
    return absl::OkStatus();
  }

  void Record(const Input& input, const v1::ViewResult& result) {
    if (result.outcome() == v1::ViewResult::REJECTED) {
      failed_.Report(input, absl::InvalidArgumentError(result.reason()));
      return;
    }
    ++(result.outcome() == v1::ViewResult::ADDED ? added_ : updated_);
    instances_.insert(input.instance);
    if (!context_.json) return;
    context_.console.Print(JsonLine()
                               .Add("image", input.name)
                               .Add("instance", input.instance)
                               .Add("outcome", v1::ViewResult::Outcome_Name(result.outcome()))
                               .Add("view_id", result.view_id())
                               .Text());
  }

  const Context& context_;
  client::Client client_;
  FailedInputs failed_;
  std::set<std::string> instances_;
  int added_ = 0;
  int updated_ = 0;
};

}  // namespace

absl::Status RunAdd(const Context& context, const AddOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  Uploader uploader(context);
  RETURN_IF_ERROR(uploader.SendAll(inputs));
  if (uploader.stored_any()) {
    if (!context.json) {
      context.console.Print(uploader.Summary() + (options.train ? "\n" : " Next: whatsit train\n"));
    }
    if (options.train) RETURN_IF_ERROR(RunTrain(context, {}));
  }
  return uploader.failed().Summary(inputs.size());
}

}  // namespace whatsit::cli
