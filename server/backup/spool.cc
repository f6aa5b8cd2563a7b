#include "server/backup/spool.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace whatsit::server {

absl::StatusOr<Spool> Spool::Create(const std::filesystem::path& folder) {
  std::string name = folder / "spool-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  Spool spool;
  if (descriptor >= 0) spool.file_.reset(fdopen(descriptor, "w+b"));
  spool.Check(spool.file_ != nullptr && std::remove(name.c_str()) == 0);
  RETURN_IF_ERROR(spool.status_);
  return spool;
}

std::string_view Spool::Keep(std::string_view piece) {
  Check(piece.empty() || std::fwrite(piece.data(), piece.size(), 1, file_.get()) == 1);
  return status_.ok() ? piece : std::string_view();
}

absl::Status Spool::Rewind() {
  Check(std::fflush(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_SET) == 0);
  return status_;
}

std::string_view Spool::Replay() {
  constexpr size_t kPieceBytes = 256 << 10;
  piece_.resize(kPieceBytes);
  piece_.resize(std::fread(piece_.data(), 1, piece_.size(), file_.get()));
  Check(std::ferror(file_.get()) == 0);
  return status_.ok() ? piece_ : std::string_view();
}

void Spool::Check(bool succeeded) {
  if (succeeded) return;
  const int error = errno;
  const bool is_full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  status_.Update({is_full ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kInternal,
                  absl::StrCat("the server cannot keep the upload on its disk (",
                               std::generic_category().message(error),
                               "); a restore needs room for the backup three times over")});
}

}  // namespace whatsit::server
