#pragma once

#include <string>

#include "client/cli/commands.h"
#include "client/cli/terminal/table.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::cli {

// For answers in words: a row for each object, or one that says that there is none.
Table AnswerTable();

void AddAnswerRows(const std::string& name, const v1::RecognizeResponse& response,
                   const Question& question, Table& table);

}  // namespace whatsit::cli
