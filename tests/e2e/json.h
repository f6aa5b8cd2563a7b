#pragma once

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace whatsit {

// Any JSON value, read without the program's own schema. What is missing reads as null.
class Json {
 public:
  // Fails the test for a line that is not JSON.
  static std::vector<Json> Lines(const std::string& text) {
    std::vector<Json> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
      Json& json = lines.emplace_back();
      EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(line, &json.value_).ok()) << line;
    }
    return lines;
  }

  static Json LastLine(const std::string& text) {
    std::vector<Json> lines = Lines(text);
    return lines.empty() ? Json() : std::move(lines.back());
  }

  bool Has(const std::string& key) const { return value_.struct_value().fields().contains(key); }

  Json operator[](const std::string& key) const {
    Json member;
    if (Has(key)) member.value_ = value_.struct_value().fields().at(key);
    return member;
  }

  Json operator[](int index) const {
    Json element;
    if (index < size()) element.value_ = value_.list_value().values(index);
    return element;
  }

  int size() const { return value_.list_value().values_size(); }
  std::string text() const { return value_.string_value(); }
  // NaN, which fails every comparison, if it is no number.
  double number() const { return value_.has_number_value() ? value_.number_value() : NAN; }
  bool Is(bool truth) const { return value_.has_bool_value() && value_.bool_value() == truth; }

 private:
  google::protobuf::Value value_;
};

}  // namespace whatsit
