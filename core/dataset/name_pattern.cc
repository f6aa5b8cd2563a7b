#include "core/dataset/name_pattern.h"

#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/dataset/text.h"

namespace whatsit {
namespace {

// A name takes all it can, so that {instance}_{angle} reads red_mug_2_45 as red_mug_2 at 45.
constexpr char kName[] = "([^/]+)";
constexpr char kNumber[] = R"(([-+]?\d+(?:[.,]\d+)?))";

absl::Status Failure(const std::string& cause) {
  return absl::InvalidArgumentError(cause +
                                    "; write a pattern such as '{instance}_{angle}.jpg', from "
                                    "{instance}, {category}, {angle}, {elevation} and *");
}

// Of the literal text between fields.
std::string Expression(const std::string& literal) {
  return absl::StrReplaceAll(RE2::QuoteMeta(literal), {{R"(\*)", "[^/]*?"}});
}

absl::Status SetField(Column field, const std::string& text, Entry& entry) {
  if (field == Column::kAngle) {
    ASSIGN_OR_RETURN(entry.viewpoint.angle_degrees, ParseAngle(text));
  } else if (field == Column::kElevation) {
    ASSIGN_OR_RETURN(entry.viewpoint.elevation_degrees, ParseElevation(text));
  } else {
    (field == Column::kInstance ? entry.instance : entry.category) = Trim(text);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<NamePattern> NamePattern::Parse(const std::string& pattern) {
  static const LazyRE2 kNextField = {R"(([^{}]*)\{([^{}]*)\})"};
  NamePattern result;
  result.pattern_ = pattern;
  std::string expression = "(?i)(?:^|/)";
  re2::StringPiece rest(pattern);
  for (std::string literal, name; RE2::Consume(&rest, *kNextField, &literal, &name);) {
    const Column field = FindColumn(name).value_or(Column::kImage);
    const bool is_name = field == Column::kInstance || field == Column::kCategory;
    if (!is_name && field != Column::kAngle && field != Column::kElevation) {
      return Failure("{" + name + "} is not a field");
    }
    if (std::ranges::count(result.fields_, field) > 0) return Failure("{" + name + "} comes twice");
    if (literal.empty() && !result.fields_.empty()) {
      return Failure("nothing parts {" + name + "} from the field before it");
    }
    expression += Expression(literal) + (is_name ? kName : kNumber);
    result.fields_.push_back(field);
  }
  const std::string ending(rest.data(), rest.size());
  if (ending.find_first_of("{}") != std::string::npos) return Failure("a brace has no partner");
  if (result.fields_.empty()) return Failure("the pattern has no field");
  result.expression_ = std::make_shared<RE2>(expression + Expression(ending) + "$", RE2::Quiet);
  if (!result.expression_->ok()) return Failure(result.expression_->error());
  return result;
}

absl::Status NamePattern::Label(Entry& entry) const {
  std::vector<re2::StringPiece> groups(fields_.size() + 1);
  if (!expression_->Match(entry.image, 0, entry.image.size(), RE2::UNANCHORED, groups.data(),
                          static_cast<int>(groups.size()))) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the name does not match the pattern '%s'; rename the file or change the pattern",
        pattern_));
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    RETURN_IF_ERROR(SetField(fields_[i], {groups[i + 1].data(), groups[i + 1].size()}, entry));
  }
  return absl::OkStatus();
}

}  // namespace whatsit
