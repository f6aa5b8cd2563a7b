#include "client/cli/sources/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "core/base/status.h"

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

constexpr size_t kPieceBytes = 1 << 20;

// Failures name `path`.
absl::Status Fill(const File& file, const std::filesystem::path& path,
                  const std::function<absl::Status(const PieceWriter&)>& produce) {
  const auto check = [&](bool succeeded) {
    return succeeded ? absl::OkStatus() : Failure("write", path, LastError());
  };
  const PieceWriter write = [&](std::string_view bytes) {
    return check(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  };
  RETURN_IF_ERROR(check(file != nullptr));
  RETURN_IF_ERROR(produce(write));
  return check(std::fflush(file.get()) == 0);
}

absl::Status MakeFolders(const std::filesystem::path& path) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  return error ? Failure("write", path, error) : absl::OkStatus();
}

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
  RETURN_IF_ERROR(MakeFolders(path));
  return Fill(File(std::fopen(path.c_str(), "wb")), path,
              [&](const PieceWriter& write) { return write(bytes); });
}

absl::StatusOr<PieceReader> ReadInPieces(const std::filesystem::path& path) {
  File opened(std::fopen(path.c_str(), "rb"));
  if (!opened) return Failure("read", path, LastError());
  return [path,
          file = std::shared_ptr<std::FILE>(std::move(opened))]() -> absl::StatusOr<std::string> {
    std::string bytes(kPieceBytes, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()) != 0) return Failure("read", path, LastError());
    return bytes;
  };
}

absl::Status WriteInPieces(const std::filesystem::path& path,
                           const std::function<absl::Status(const PieceWriter&)>& produce) {
  std::error_code error;
  // A pipe or a device must not be replaced.
  if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
    return Fill(File(std::fopen(path.c_str(), "wb")), path, produce);
  }
  RETURN_IF_ERROR(MakeFolders(path));
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) return Failure("write", path, error);
  const std::string partial = absl::StrFormat("%s.%d.part", target.string(), getpid());
  const absl::Cleanup remove_if_left = [&] { std::remove(partial.c_str()); };
  const File file(std::fopen(partial.c_str(), "wbx"));
  RETURN_IF_ERROR(Fill(file, path, produce));
  if (fsync(fileno(file.get())) != 0 || std::rename(partial.c_str(), target.c_str()) != 0) {
    return Failure("write", path, LastError());
  }
  return absl::OkStatus();
}

}  // namespace whatsit::cli
