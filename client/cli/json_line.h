#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

namespace whatsit::cli {

// One JSON object on one line, with its keys in the order in which they are added.
class JsonLine {
 public:
  // Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
  JsonLine& Add(const std::string& key, const std::string& text);
  JsonLine& Add(const std::string& key, double number);

  template <typename Messages>
  JsonLine& AddList(const std::string& key, const Messages& messages) {
    std::vector<std::string> elements;
    elements.reserve(messages.size());
    for (const auto& message : messages) elements.push_back(JsonLine().Merge(message).Object());
    return AppendList(key, elements);
  }

  // Adds the fields of `message` under their own names. Zero values are included, and absent
  // optional fields are not.
  JsonLine& Merge(const google::protobuf::Message& message);

  // With its newline.
  std::string Text() const { return Object() + "\n"; }

 private:
  std::string Object() const { return "{" + members_ + "}"; }
  JsonLine& AppendList(const std::string& key, const std::vector<std::string>& elements);
  JsonLine& Append(const std::string& members);

  std::string members_;
};

}  // namespace whatsit::cli
