"""Opens the gRPC channel, with its credentials."""

import codecs
import ipaddress
import re
import ssl
from dataclasses import dataclass
from pathlib import Path

import grpc

from whatsit import _wire
from whatsit.errors import InvalidArgumentError
from whatsit.inputs import FilePath

RECONNECT_PAUSE_SECONDS = 0.2


@dataclass(frozen=True)
class Tls:
    ca: FilePath | None
    cert: FilePath | None
    key: FilePath | None

    def __bool__(self) -> bool:
        return (self.ca, self.cert, self.key) != (None, None, None)


def open_channel(address: str, tls: Tls, connect_timeout_seconds: float) -> grpc.Channel:
    pause_milliseconds = round(1000 * RECONNECT_PAUSE_SECONDS)
    options = {
        "grpc.max_receive_message_length": _wire.MAX_MESSAGE_BYTES,
        "grpc.max_send_message_length": _wire.MAX_MESSAGE_BYTES,
        # A proxy in the environment is meant for the web, not for the fleet's own network.
        "grpc.enable_http_proxy": 0,
        # Otherwise a new client would inherit another's failure to reach the same address.
        "grpc.use_local_subchannel_pool": 1,
        # Despite its name, this is how long one attempt to connect may take.
        "grpc.min_reconnect_backoff_ms": round(1000 * connect_timeout_seconds),
        "grpc.initial_reconnect_backoff_ms": pause_milliseconds,
        "grpc.max_reconnect_backoff_ms": pause_milliseconds,
        "grpc.keepalive_time_ms": _wire.PING_INTERVAL_MILLISECONDS,
        "grpc.keepalive_timeout_ms": _wire.PING_TIMEOUT_MILLISECONDS,
        "grpc.http2.max_pings_without_data": 0,
    }
    if not tls:
        return grpc.insecure_channel(address, list(options.items()))
    return grpc.secure_channel(address, _credentials(tls), list(options.items()))


def token_metadata(
    token: str | None, token_file: FilePath | None, address: str, may_leave_machine: bool
) -> tuple[tuple[str, str], ...]:
    """What each call carries. No error shows the token."""
    if token_file is not None:
        if token is not None:
            raise InvalidArgumentError("give a token or a token_file, not both")
        token = Path(token_file).read_text("utf-8-sig", errors="replace")
    if token is None:
        return ()
    if not re.fullmatch("[!-~]{16,512}", token.strip()):
        raise InvalidArgumentError(
            f"{token_file or 'token'} must hold one token and nothing else: 16 to 512 printable "
            "ASCII characters, with no spaces"
        )
    if not may_leave_machine and not _is_loopback(address.rpartition(":")[0]):
        raise InvalidArgumentError(
            f"the token would travel to {address} unencrypted; give the server's authority with "
            "ca=, or pass allow_token_in_clear=True if you trust everyone on the network"
        )
    return (("authorization", f"Bearer {token.strip()}"),)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _credentials(tls: Tls) -> grpc.ChannelCredentials:
    if (tls.cert is None) != (tls.key is None):
        raise InvalidArgumentError("a client certificate (cert=) goes with its key (key=)")
    authority = _read_pem(tls.ca, "certificate")
    certificate = _read_pem(tls.cert, "certificate")
    key = _read_pem(tls.key, "private key")
    if tls.cert is not None:
        # gRPC would fail every call, with no cause.
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_cert_chain(tls.cert, tls.key, password="")
        except ssl.SSLError:
            message = f"{tls.key} is not the key of {tls.cert}, or it has a passphrase"
            raise InvalidArgumentError(message) from None
    return grpc.ssl_channel_credentials(authority, key, certificate)


def _read_pem(path: FilePath | None, label: str) -> bytes | None:
    if path is None:
        return None
    pem = Path(path).read_bytes().removeprefix(codecs.BOM_UTF8)
    if f"{label.upper()}-----".encode() not in pem:
        raise InvalidArgumentError(f"{path} holds no {label} in the PEM format")
    return pem
