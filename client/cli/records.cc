#include "client/cli/records.h"

#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "client/cli/terminal/printable.h"
#include "client/cli/usage_error.h"
#include "core/dataset/text.h"

namespace whatsit::cli {

absl::Status CheckText(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (Utf8PrefixSize(name) < name.size()) {
      return absl::InvalidArgumentError(
          absl::StrFormat(R"(the name "%s" is not UTF-8 text; use one that is)", name));
    }
  }
  return absl::OkStatus();
}

absl::Status ConfirmDeletion(const Context& context, bool yes, const std::string& what) {
  if (yes) return absl::OkStatus();
  const std::optional<bool> agreed = context.console.Ask("Delete " + what + " for good?", stdin);
  if (!agreed) return UsageError("there is no terminal to ask on, so add --yes to delete " + what);
  return *agreed ? absl::OkStatus() : absl::CancelledError("nothing was deleted");
}

void PrintResult(const Context& context, const JsonLine& json, const std::string& sentence) {
  context.console.Print(context.json ? json.Text() : Printable(sentence) + "\n");
}

std::string LocalTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

}  // namespace whatsit::cli
