#include "client/cli/sources/files.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "absl/strings/str_format.h"

namespace whatsit::cli {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

absl::Status Failure(const char* verb, const std::filesystem::path& path, std::error_code error) {
  return absl::InvalidArgumentError(
      absl::StrFormat("cannot %s %s: %s", verb, path.string(), error.message()));
}

std::error_code LastError() { return {errno, std::generic_category()}; }

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return Failure("read", path, error);
  if (size > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s is too large: it has %d MiB, and the limit is %d", path.string(),
                        size >> 20, kMaxFileBytes >> 20));
  }
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) return Failure("read", path, LastError());
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (std::ferror(file.get()) != 0) return Failure("read", path, LastError());
  return bytes;
}

absl::Status WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) return Failure("write", path, error);
  const File file(std::fopen(path.c_str(), "wb"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) < bytes.size() ||
      std::fflush(file.get()) != 0) {
    return Failure("write", path, LastError());
  }
  return absl::OkStatus();
}

}  // namespace whatsit::cli
