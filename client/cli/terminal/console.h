#pragma once

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>

namespace whatsit::cli {

// The program's two streams: results on one, and messages and progress on the other. Progress is a
// bar that is redrawn in place on a terminal, and elsewhere a plain line now and then. For one
// thread.
class Console {
 public:
  Console(std::FILE* out, std::FILE* err);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { EraseBar(); }

  // Writes results as they are, and at once.
  void Print(const std::string& text);

  // Writes one line of message, which may hold anything.
  void Warn(const std::string& message);

  // Asks a question, which may hold anything, and reads "y" or "yes" as yes. Nothing, unless both
  // `in` and the messages are on a terminal.
  std::optional<bool> Ask(const std::string& question, std::FILE* in);

  // Call it as often as is convenient. `task` and `detail` are ASCII. A new task shows at once.
  void ShowProgress(const std::string& task, double fraction, const std::string& detail);
  // For work that is counted, and worth showing only if it lasts. A video may be partly done.
  void ShowCount(const std::string& task, double done, size_t total);

  // True if results were lost, as on a full disk.
  bool failed() const { return std::ferror(out_) != 0; }

 private:
  using Clock = std::chrono::steady_clock;

  void DrawBar(double fraction, const std::string& detail);
  void EraseBar();

  std::FILE* out_;
  std::FILE* err_;
  bool out_is_terminal_;
  bool err_is_terminal_;
  bool bar_is_drawn_ = false;
  std::string task_;
  Clock::time_point last_shown_;
};

}  // namespace whatsit::cli
