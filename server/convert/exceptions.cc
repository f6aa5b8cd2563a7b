#include "server/convert/exceptions.h"

#include <exception>
#include <new>

#include "absl/strings/str_cat.h"

namespace whatsit::server {

absl::Status CatchExceptions(absl::FunctionRef<absl::Status()> body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the server ran out of memory");
  } catch (const std::exception& exception) {
    return absl::InternalError(absl::StrCat("internal error: ", exception.what()));
  } catch (...) {
    return absl::InternalError("internal error of an unknown kind");
  }
}

}  // namespace whatsit::server
