#pragma once

#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/server_builder.h>

#include <memory>

#include "server/rpc/doorkeeper.h"

// The checks that the service's own handlers cannot make. What the pointers point to outlives the
// server.

namespace whatsit::server {

// Turns strangers away before their message is received, which for a unary call is well before its
// handler runs. It lets health checks in, since probes have no token. gRPC runs it under TLS only.
std::shared_ptr<grpc::AuthMetadataProcessor> MakeEarlyGuard(Doorkeeper* doorkeeper);

// Gives reflection, whose handler is gRPC's, the same admission as any other call.
void GuardReflection(grpc::ServerBuilder& builder, Doorkeeper* doorkeeper, Admission* admission);

}  // namespace whatsit::server
