#include "tests/fuzz/message_editor.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <array>
#include <string>

#include "core/model/model.pb.h"

namespace whatsit::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Those that do not suit a field's type leave it as it is.
constexpr auto kNumbers = std::to_array(
    {"0",          "1",     "2",     "3",    "4",    "5",     "6",          "7",
     "8",          "-1",    "90",    "-90",  "360",  "65536", "2147483647", "-2147483648",
     "4294967295", "1e-45", "1e-20", "1e20", "3e38", "-3e38", "nan",        "inf"});
constexpr std::array kFills = {0.0F, 1.0F, -1.0F, 1e-30F, 1e6F, 1e15F, 3e38F, -3e38F};

int OtherSize(int size, Script& script) {
  return Pick(std::array{size, size, 0, 1, std::max(size - 1, 0), size + 1, size / 2}, script);
}

// Earlier edits may have set a side to anything.
int OtherSide(uint32_t side, size_t value_count, Script& script) {
  return OtherSize(static_cast<int>(std::min<size_t>(side, value_count)), script);
}

void Reshape(stored::Matrix& matrix, Script& script) {
  const int count = matrix.values_size();
  matrix.set_rows(OtherSide(matrix.rows(), count, script));
  matrix.set_cols(OtherSide(matrix.cols(), count / std::max(matrix.rows() / 2, 1U), script));
  matrix.mutable_values()->Resize(static_cast<int>(matrix.rows() * matrix.cols()), 1);
}

void Reshape(stored::QuantisedMatrix& matrix, Script& script) {
  matrix.mutable_scales()->Resize(OtherSize(matrix.scales_size(), script), 1);
  const size_t rows = matrix.scales_size();
  matrix.set_cols(OtherSide(matrix.cols(), matrix.values().size() / (rows / 2 + 1) + 1, script));
  matrix.mutable_values()->resize(rows * matrix.cols(), 1);
}

std::string Edited(std::string bytes, Script& script) {
  bytes.resize(OtherSize(static_cast<int>(bytes.size()), script));
  if (bytes.empty()) return bytes;
  const int place = script.Choose(static_cast<int>(bytes.size()));
  bytes[place] = static_cast<char>(script.Choose(256));
  return bytes;
}

void EditSingle(Message& message, const FieldDescriptor* field, Script& script) {
  const auto& access = *message.GetReflection();
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    Edit(*access.MutableMessage(&message, field), script);
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    access.SetString(&message, field, Edited(access.GetString(message, field), script));
  } else {
    google::protobuf::TextFormat::ParseFieldValueFromString(Pick(kNumbers, script), field,
                                                            &message);
  }
}

// Appends a changed copy of one element.
void AddEdited(Message& message, const FieldDescriptor* field, int index, Script& script) {
  const auto& access = *message.GetReflection();
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    Message& copy = *access.AddMessage(&message, field);
    copy.CopyFrom(access.GetRepeatedMessage(message, field, index));
    if (script.Choose(8) != 0) Edit(copy, script);
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    access.AddString(&message, field,
                     Edited(access.GetRepeatedString(message, field, index), script));
  } else {
    google::protobuf::TextFormat::ParseFieldValueFromString(Pick(kNumbers, script), field,
                                                            &message);
  }
}

// Drops an element, adds one, or most often replaces one.
void EditRepeated(Message& message, const FieldDescriptor* field, Script& script) {
  enum Choice { kDrop, kAdd };
  const auto& access = *message.GetReflection();
  if (access.FieldSize(message, field) == 0) return;
  const int index = script.Choose(access.FieldSize(message, field));
  const int choice = script.Choose(8);
  if (choice != kDrop) AddEdited(message, field, index, script);
  if (choice == kAdd) return;
  access.SwapElements(&message, field, index, access.FieldSize(message, field) - 1);
  access.RemoveLast(&message, field);
}

auto& Floats(stored::Matrix& matrix) { return *matrix.mutable_values(); }
auto& Floats(stored::QuantisedMatrix& matrix) { return *matrix.mutable_scales(); }

// False if the message is no such matrix, or is to be edited like any other.
template <typename Matrix>
bool EditMatrix(Message& message, Script& script) {
  enum Choice { kField, kReshape };
  auto* matrix = google::protobuf::DynamicCastToGenerated<Matrix>(&message);
  const int choice = matrix == nullptr ? kField : script.Choose(4);
  if (choice == kField) return false;
  if (choice == kReshape) {
    Reshape(*matrix, script);
  } else {
    std::ranges::fill(Floats(*matrix), Pick(kFills, script));
  }
  return true;
}

}  // namespace

void Edit(Message& message, Script& script) {
  if (EditMatrix<stored::Matrix>(message, script)) return;
  if (EditMatrix<stored::QuantisedMatrix>(message, script)) return;
  const auto& type = *message.GetDescriptor();
  const FieldDescriptor* field = type.field(script.Choose(type.field_count()));
  if (script.Choose(8) == 0) {
    message.GetReflection()->ClearField(&message, field);
  } else if (field->is_repeated()) {
    EditRepeated(message, field, script);
  } else {
    EditSingle(message, field, script);
  }
}

}  // namespace whatsit::fuzz
