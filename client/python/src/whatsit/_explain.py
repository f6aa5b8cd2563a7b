"""Says what a failed call means."""

from typing import Any

import grpc

from whatsit import _wire, errors

_NOT_CONNECTED = "failed to connect to all addresses"


def is_busy(error: grpc.RpcError) -> bool:
    metadata: Any = error.trailing_metadata() or ()
    # The second is gRPC's own refusal, when a burst has taken all of the server's threads.
    return _wire.BUSY_KEY in dict(metadata) or error.details() == "Server Threadpool Exhausted"


def never_left(error: grpc.RpcError) -> bool:
    """Whether there was no connection for the call, so that it cannot have had an effect."""
    return (error.details() or "").startswith(_NOT_CONNECTED)


def explain(
    error: grpc.RpcError, address: str, uses_tls: bool, timeout_seconds: float
) -> errors.WhatsitError:
    code, message = error.code(), error.details() or ""
    if is_busy(error):
        return errors.BusyError(message)
    if code is grpc.StatusCode.UNAVAILABLE:
        # gRPC wraps a cause such as "Connection refused" in a layer of text per layer of its own.
        cause = message.rpartition(": ")[2]
        message = f"cannot reach the server at {address} ({cause}); {_next_step(error, uses_tls)}"
    elif code is grpc.StatusCode.DEADLINE_EXCEEDED:
        message = (
            f"the server at {address} did not answer within {timeout_seconds:g} s; check its load "
            "and the network"
        )
    elif code is grpc.StatusCode.UNIMPLEMENTED:
        message = (
            f"the server at {address} lacks this call; check that it is whatsit-server, and up to "
            "date"
        )
    return errors.error_for(code.value[0], message)


# A server that turns a handshake down just hangs up, so the cause can only be narrowed down.
def _next_step(error: grpc.RpcError, uses_tls: bool) -> str:
    def says(*phrases: str) -> bool:
        return any(phrase in (error.details() or "").lower() for phrase in phrases)

    if says("http1.x"):
        return "that is the console's port; use the address in the server's --listen"
    if says("not in peer certificate", "hostname verification"):
        return "use a name or an address that the server's certificate was made for"
    if uses_tls and says("handshake"):
        return (
            "check that the server uses TLS, and that its certificate is in date and signed by the "
            "authority in ca="
        )
    hung_up = says("socket closed", "reset by peer", "broken pipe", "end of tcp stream", "alert")
    if not hung_up or not never_left(error):
        return "start whatsit-server, or check the address"
    if uses_tls:
        return "if the server asks for a client certificate, give cert= and key= of one it accepts"
    return "if the server uses TLS, give its authority with ca="
