#pragma once

#include <span>
#include <string_view>

namespace whatsit::server {

struct Asset {
  // Its path below page/.
  std::string_view name;
  std::string_view bytes;
};

// The files of page/, which embed.cmake compiles in.
std::span<const Asset> Assets();

}  // namespace whatsit::server
