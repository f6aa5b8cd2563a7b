#pragma once

#include <google/protobuf/timestamp.pb.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/json_line.h"
#include "client/cli/terminal/table.h"

// What the commands that show and change the server's records have in common.

namespace whatsit::cli {

// InvalidArgument for a name that is not UTF-8, for which Protobuf would refuse the whole message.
absl::Status CheckText(std::initializer_list<std::string_view> names);

// OK if the user has agreed to the deletion of `what`, with --yes or when asked.
absl::Status ConfirmDeletion(const Context& context, bool yes, const std::string& what);

// Prints the result of a change as JSON, or else as a sentence, which may hold anything.
void PrintResult(const Context& context, const JsonLine& json, const std::string& sentence);

// To the minute.
std::string LocalTime(const google::protobuf::Timestamp& time);

template <typename Record>
absl::Status PrintList(const Context& context, const absl::StatusOr<std::vector<Record>>& records,
                       Table table, std::vector<std::string> (*to_row)(const Record&),
                       const std::string& if_empty) {
  if (!records.ok()) return records.status();
  if (context.json) {
    for (const Record& record : *records) context.console.Print(JsonLine().Merge(record).Text());
    return absl::OkStatus();
  }
  for (const Record& record : *records) table.AddRow(to_row(record));
  context.console.Print(records->empty() ? if_empty : table.Text());
  return absl::OkStatus();
}

}  // namespace whatsit::cli
