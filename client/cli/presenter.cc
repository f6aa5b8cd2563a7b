#include "client/cli/presenter.h"

#include "client/cli/answer_table.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// Masks were asked for only to be drawn.
v1::RecognizeResponse WithoutMasks(v1::RecognizeResponse response) {
  for (v1::RecognizedObject& object : *response.mutable_objects()) object.clear_mask();
  return response;
}

}  // namespace

Presenter::Presenter(const Context& context, const RecognizeOptions& options,
                     const client::Client& client)
    : context_(context),
      question_(options.question),
      drawings_(client, options.draw_folder),
      table_(AnswerTable()) {
  question_.for_drawing = !options.draw_folder.empty();
}

absl::Status Presenter::Show(const Shot& shot, const v1::RecognizeResponse& response,
                             const std::string& number) {
  // First, so that whoever reads the line finds the picture.
  if (question_.for_drawing) {
    const std::string stem = std::filesystem::path(shot.input().image).stem();
    RETURN_IF_ERROR(drawings_.Write(number + "-" + stem, shot, response));
  }
  if (context_.json) {
    context_.console.Print(shot.Json().Merge(WithoutMasks(response)).Text());
  } else {
    AddAnswerRows(shot.Name(), response, question_, table_);
  }
  if (response.truncated()) {
    context_.console.Warn(shot.Name() +
                          ": there are too many objects, so the smallest are left out");
  }
  return absl::OkStatus();
}

void Presenter::Flush() { context_.console.Print(table_.TakeText()); }

}  // namespace whatsit::cli
