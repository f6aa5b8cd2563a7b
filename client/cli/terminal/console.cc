#include "client/cli/terminal/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal/printable.h"

namespace whatsit::cli {
namespace {

constexpr std::chrono::milliseconds kBarInterval(100);
constexpr std::chrono::milliseconds kLineInterval(5000);
constexpr int kBarColumns = 20;
constexpr char kEraseLine[] = "\r\x1B[K";

int Columns(std::FILE* terminal) {
  winsize size{};
  return ioctl(fileno(terminal), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void Write(const std::string& text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

}  // namespace

Console::Console(std::FILE* out, std::FILE* err)
    : out_(out),
      err_(err),
      out_is_terminal_(isatty(fileno(out)) != 0),
      err_is_terminal_(isatty(fileno(err)) != 0) {}

void Console::Print(const std::string& text) {
  if (out_is_terminal_) EraseBar();
  Write(text, out_);
}

void Console::Warn(const std::string& message) {
  EraseBar();
  Write("whatsit: " + Printable(message) + "\n", err_);
}

std::optional<bool> Console::Ask(const std::string& question, std::FILE* in) {
  if (!err_is_terminal_ || isatty(fileno(in)) == 0) return std::nullopt;
  EraseBar();
  Write(Printable(question) + " [y/N] ", err_);
  std::string answer;
  for (int c = std::fgetc(in); c != EOF && c != '\n'; c = std::fgetc(in))
    answer += static_cast<char>(c);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  return answer == "y" || answer == "yes";
}

void Console::ShowProgress(const std::string& task, double fraction, const std::string& detail) {
  const auto interval = err_is_terminal_ ? kBarInterval : kLineInterval;
  if (task == task_ && Clock::now() - last_shown_ < interval) return;
  task_ = task;
  last_shown_ = Clock::now();
  fraction = std::clamp(fraction, 0.0, 1.0);
  if (err_is_terminal_) {
    DrawBar(fraction, detail);
  } else {
    Write(absl::StrFormat("%s: %.0f%%%s%s\n", task, 100 * fraction, detail.empty() ? "" : ", ",
                          detail),
          err_);
  }
}

void Console::ShowCount(const std::string& task, double done, size_t total) {
  if (std::exchange(task_, task) != task) last_shown_ = Clock::now();
  ShowProgress(task, done / total, absl::StrFormat("%d of %d", static_cast<size_t>(done), total));
  if (done == total) EraseBar();
}

void Console::DrawBar(double fraction, const std::string& detail) {
  const std::string filled(static_cast<size_t>(fraction * kBarColumns), '#');
  const std::string line = absl::StrFormat("%-12s [%-*s] %3.0f%%  %s", task_, kBarColumns, filled,
                                           100 * fraction, detail);
  // A line that wrapped could not be erased.
  Write(kEraseLine + line.substr(0, Columns(err_) - 1), err_);
  bar_is_drawn_ = true;
}

void Console::EraseBar() {
  if (std::exchange(bar_is_drawn_, false)) Write(kEraseLine, err_);
}

}  // namespace whatsit::cli
