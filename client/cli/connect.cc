#include "client/cli/connect.h"

#include "client/cli/usage_error.h"
#include "core/base/status.h"

namespace whatsit::cli {

absl::StatusOr<client::Client> Connect(const Context& context) {
  if (context.certificate_file.empty() != context.key_file.empty()) {
    return UsageError("--cert and --key go together");
  }
  client::ClientOptions options{.allow_token_in_clear = context.insecure};
  ASSIGN_OR_RETURN(options.credentials,
                   client::ReadCredentials({.ca = context.ca_file,
                                            .certificate = context.certificate_file,
                                            .key = context.key_file,
                                            .token = context.token_file}));
  return client::Client(context.server, options);
}

}  // namespace whatsit::cli
