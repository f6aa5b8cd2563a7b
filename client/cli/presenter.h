#pragma once

#include <string>

#include "client/cli/commands.h"
#include "client/cli/drawings.h"
#include "client/cli/shots.h"
#include "client/cli/terminal/table.h"

namespace whatsit::cli {

// Shows answers as the user asked: as JSON or in a table, and perhaps drawn.
class Presenter {
 public:
  // The context must outlive it.
  Presenter(const Context& context, const RecognizeOptions& options, const client::Client& client);

  // The user's question, asking also for what is to be shown.
  const Question& question() const { return question_; }

  // The drawing's name starts with `number`, which must tell the shot from others of the same name.
  absl::Status Show(const Shot& shot, const v1::RecognizeResponse& response,
                    const std::string& number);

  // Prints the table's rows so far, which wait to be aligned with each other.
  void Flush();

 private:
  const Context& context_;
  Question question_;
  Drawings drawings_;
  Table table_;
};

}  // namespace whatsit::cli
