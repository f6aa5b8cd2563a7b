#include "client/cli/sources/files.h"

#include <fcntl.h>
#include <sys/stat.h>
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

File Open(const std::filesystem::path& path, int flags, Readers readers) {
  const int descriptor =
      open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, readers == Readers::kOwner ? 0600 : 0666);
  return File(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
}

absl::Status FillAndSync(const File& file, const std::filesystem::path& path,
                         const std::function<absl::Status(const PieceWriter&)>& produce) {
  RETURN_IF_ERROR(Fill(file, path, produce));
  return fsync(fileno(file.get())) == 0 ? absl::OkStatus() : Failure("write", path, LastError());
}

// A new name survives a power cut only once its folder is synced. Some file systems cannot do that.
absl::Status SyncName(const std::filesystem::path& path) {
  const int folder = open(path.has_parent_path() ? path.parent_path().c_str() : ".", O_RDONLY);
  if (folder < 0) return absl::OkStatus();
  const absl::Cleanup close_folder = [folder] { close(folder); };
  if (fsync(folder) == 0 || errno == EINVAL) return absl::OkStatus();
  return Failure("write", path, LastError());
}

// Writes the file that is to replace `target` as `draft`. Where the file system allows, it gets
// that name only once it is whole, so that a killed program leaves nothing behind.
absl::Status WriteDraft(const std::filesystem::path& target, const std::string& draft,
                        Readers readers,
                        const std::function<absl::Status(const PieceWriter&)>& produce) {
  File file = Open(target.parent_path(), O_TMPFILE, readers);
  const bool is_nameless = file != nullptr;
  if (!is_nameless) file = Open(draft, O_CREAT | O_EXCL, readers);
  if (struct stat earlier{}; file && stat(target.c_str(), &earlier) == 0) {
    fchmod(fileno(file.get()), earlier.st_mode & ACCESSPERMS);
  }
  RETURN_IF_ERROR(FillAndSync(file, target, produce));
  const std::string link = absl::StrFormat("/proc/self/fd/%d", fileno(file.get()));
  if (is_nameless &&
      linkat(AT_FDCWD, link.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    return Failure("write", target, LastError());
  }
  return absl::OkStatus();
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

absl::Status CreateFile(const std::filesystem::path& path, std::string_view bytes,
                        Readers readers) {
  RETURN_IF_ERROR(MakeFolders(path));
  const File file = Open(path, O_CREAT | O_EXCL, readers);
  absl::Status status =
      FillAndSync(file, path, [&](const PieceWriter& write) { return write(bytes); });
  if (status.ok()) status = SyncName(path);
  if (file && !status.ok()) std::remove(path.c_str());
  return status;
}

absl::Status AppendToFile(const std::filesystem::path& path, std::string_view bytes,
                          Readers readers) {
  RETURN_IF_ERROR(MakeFolders(path));
  RETURN_IF_ERROR(FillAndSync(Open(path, O_CREAT | O_APPEND, readers), path,
                              [&](const PieceWriter& write) { return write(bytes); }));
  return SyncName(path);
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
                           const std::function<absl::Status(const PieceWriter&)>& produce,
                           Readers readers) {
  std::error_code error;
  // A pipe or a device must not be replaced.
  if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
    return Fill(File(std::fopen(path.c_str(), "wb")), path, produce);
  }
  RETURN_IF_ERROR(MakeFolders(path));
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error) return Failure("write", path, error);
  const std::string draft = absl::StrFormat("%s.%d.part", target.string(), getpid());
  const absl::Cleanup remove_if_left = [&] { std::remove(draft.c_str()); };
  RETURN_IF_ERROR(WriteDraft(target, draft, readers, produce));
  if (std::rename(draft.c_str(), target.c_str()) != 0) return Failure("write", path, LastError());
  return SyncName(target);
}

}  // namespace whatsit::cli
