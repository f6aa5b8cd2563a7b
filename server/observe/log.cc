#include "server/observe/log.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <array>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/dataset/text.h"

namespace whatsit::server {
namespace {

// `text` is UTF-8, in which the controls from U+0080 to U+009F are C2 80 to C2 9F.
void AppendEscaped(std::string_view text, std::string& escaped) {
  for (size_t index = 0; index < text.size(); ++index) {
    const bool upper = text[index] == '\xC2' && static_cast<uint8_t>(text[index + 1]) < 0xA0;
    if (upper) ++index;
    if (upper || absl::ascii_iscntrl(text[index])) {
      absl::StrAppendFormat(&escaped, "\\u%04x", static_cast<uint8_t>(text[index]));
    } else {
      escaped += text[index];
    }
  }
}

std::string Json(const std::string& text) {
  const std::string inside = absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}});
  return absl::StrCat("\"", EscapeControlCharacters(inside), "\"");
}

std::string Json(int64_t number) { return absl::StrCat(number); }

std::string Json(const std::vector<std::string>& texts) {
  const auto append = [](std::string* list, const std::string& text) { *list += Json(text); };
  return absl::StrCat("[", absl::StrJoin(texts, ",", append), "]");
}

class QuotedMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    line.append(Json(std::string(entry.payload.data(), entry.payload.size())));
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<QuotedMessage>();
  }
};

// In `message`, %v is an entry's text as it is, and %* the same as a JSON string.
std::shared_ptr<spdlog::logger> MakeLogger(const char* message) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<QuotedMessage>('*').set_pattern(
      absl::StrCat(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":)", message, "}"));
  auto logger = std::make_shared<spdlog::logger>("whatsit",
                                                 std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  return logger;
}

}  // namespace

void StartLogging() { spdlog::set_default_logger(MakeLogger("%*")); }

void Log(Severity severity, std::string_view message, const LogFields& fields) {
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  static const std::shared_ptr<spdlog::logger> logger = MakeLogger("%v");
  std::string entry = Json(std::string(message));
  for (const LogField& field : fields) {
    absl::StrAppend(&entry, ",\"", field.key,
                    "\":", std::visit([](const auto& value) { return Json(value); }, field.value));
  }
  logger->log(kLevels[static_cast<int>(severity)], spdlog::string_view_t(entry));
}

std::string EscapeControlCharacters(std::string_view text) {
  std::string escaped;
  while (true) {
    const size_t good = Utf8PrefixSize(text);
    AppendEscaped(text.substr(0, good), escaped);
    if (good == text.size()) return escaped;
    escaped += "\\ufffd";
    text.remove_prefix(good + 1);
  }
}

}  // namespace whatsit::server
