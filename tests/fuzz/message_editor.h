#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <string_view>

namespace whatsit::fuzz {

// A fuzzer's input, read as a series of choices.
class Script {
 public:
  explicit Script(std::string_view bytes) : unread_(bytes) {}

  // In [0, count), of which at most the first 256 can be chosen. Zero at the end.
  int Choose(int count) {
    if (unread_.empty()) return 0;
    const int byte = static_cast<uint8_t>(unread_.front());
    unread_.remove_prefix(1);
    return byte % count;
  }

 private:
  std::string_view unread_;
};

template <typename List>
auto Pick(const List& list, Script& script) {
  return list[script.Choose(static_cast<int>(list.size()))];
}

// Makes one change to a part of a stored model, at any depth: clears, repeats, drops or sets a
// field, or gives a matrix another shape or scale while it stays a valid matrix.
void Edit(google::protobuf::Message& message, Script& script);

}  // namespace whatsit::fuzz
