#pragma once

#include <string>
#include <utility>

#include "server/store/page.h"

namespace whatsit::server {

// What the page_size and page_token of a List request ask for.
absl::StatusOr<PageRange> ToPageRange(int page_size, const std::string& page_token);

// Moves a page into a List response, whose repeated field is `items`.
template <typename Item, typename Response, typename Items>
absl::Status WritePage(absl::StatusOr<Page<Item>> page, Response& response, Items& items) {
  if (!page.ok()) return page.status();
  for (Item& item : page->items) items.Add(std::move(item));
  if (page->next_after) response.set_next_page_token(std::to_string(*page->next_after));
  return absl::OkStatus();
}

}  // namespace whatsit::server
