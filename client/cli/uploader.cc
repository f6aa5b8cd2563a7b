#include "client/cli/uploader.h"

#include "absl/strings/str_format.h"
#include "client/cli/wording.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// An upload is reported on only at its end, so a long one is cut up.
constexpr size_t kViewsPerUpload = 1000;

}  // namespace

absl::Status Uploader::Add(Shot shot, absl::StatusOr<v1::AddObjectsRequest> view) {
  shot.problem = view.status();
  pending_.push_back(std::move(shot));
  if (view.ok()) {
    if (!upload_) upload_.emplace(client_.StartUpload());
    RETURN_IF_ERROR(upload_->Add(*std::move(view)));
  }
  return pending_.size() < kViewsPerUpload ? absl::OkStatus() : Flush();
}

absl::Status Uploader::Flush() {
  v1::AddObjectsResponse response;
  if (upload_) {
    ASSIGN_OR_RETURN(response, upload_->Finish());
    upload_.reset();
  }
  auto result = response.results().begin();
  for (const Shot& shot : std::exchange(pending_, {})) {
    if (shot.problem.ok()) {
      Record(shot, *result++);
    } else {
      tally_.Fail(shot, shot.problem);
    }
  }
  return absl::OkStatus();
}

std::string Uploader::Summary() const {
  return absl::StrFormat("Stored %s of %s%s.", Count(tally_.passed_count(), "view"),
                         Count(std::ssize(instances_), "object"),
                         updated_ > 0 ? absl::StrFormat(" (%d already there)", updated_) : "");
}

void Uploader::Record(const Shot& shot, const v1::ViewResult& result) {
  if (result.outcome() == v1::ViewResult::REJECTED) {
    tally_.Fail(shot, absl::InvalidArgumentError(result.reason()));
    return;
  }
  tally_.Pass();
  if (result.outcome() != v1::ViewResult::ADDED) ++updated_;
  instances_.insert(shot.input().instance);
  if (!context_.json) return;
  context_.console.Print(shot.Json()
                             .Add("instance", shot.input().instance)
                             .Add("outcome", v1::ViewResult::Outcome_Name(result.outcome()))
                             .Add("view_id", result.view_id())
                             .Text());
}

}  // namespace whatsit::cli
