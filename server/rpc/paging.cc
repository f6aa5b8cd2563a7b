#include "server/rpc/paging.h"

#include <algorithm>

#include "absl/strings/numbers.h"

namespace whatsit::server {

absl::StatusOr<PageRange> ToPageRange(int page_size, const std::string& page_token) {
  constexpr int kMaxPageSize = 1000;
  if (page_size < 0) return absl::InvalidArgumentError("page_size must not be negative");
  PageRange range;
  if (page_size > 0) range.size = std::min(page_size, kMaxPageSize);
  if (!page_token.empty() && !absl::SimpleAtoi(page_token, &range.after)) {
    return absl::InvalidArgumentError("page_token must be a response's next_page_token, or empty");
  }
  return range;
}

}  // namespace whatsit::server
