"""What both clients are made from."""

import os
from collections.abc import Callable
from typing import ClassVar

from whatsit._channel import Tls, open_channel, token_metadata
from whatsit._connection import Connection, Patience, Route
from whatsit._waiting import Waiter
from whatsit.inputs import FilePath


class Endpoint:
    _make_waiter: ClassVar[Callable[[], Waiter]]

    def __init__(
        self,
        address: str | None = None,
        *,
        ca: FilePath | None = None,
        cert: FilePath | None = None,
        key: FilePath | None = None,
        token: str | None = None,
        token_file: FilePath | None = None,
        allow_token_in_clear: bool = False,
        call_timeout_seconds: float = 60,
        connect_timeout_seconds: float = 5,
        restart_patience_seconds: float = 15,
        busy_patience_seconds: float = 5,
    ) -> None:
        """Reads the credentials. The first call connects, and later ones reconnect if need be.

        address: HOST:PORT; by default WHATSIT_SERVER, or else 127.0.0.1:50051.
        ca: The authority that signed the server's certificate. It or `cert` turns TLS on.
        cert, key: This client's own, for a server that asks for a certificate.
        allow_token_in_clear: Otherwise a token goes to another machine only over TLS.
        call_timeout_seconds: The deadline of a call, with its retries. A stream has none, and
            lasts as long as the server answers pings.
        connect_timeout_seconds: Of one attempt to connect.
        restart_patience_seconds: For how long of an outage calls wait for a server that this
            client has reached before.
        busy_patience_seconds: For how long a call is offered again to a server that is too busy.
        """
        if address is None:
            address = os.environ.get("WHATSIT_SERVER") or "127.0.0.1:50051"
        tls = Tls(ca, cert, key)
        metadata = token_metadata(token, token_file, address, bool(tls) or allow_token_in_clear)
        channel = open_channel(address, tls, connect_timeout_seconds)
        self._connection = Connection(
            Route(address, channel, bool(tls), metadata),
            Patience(call_timeout_seconds, restart_patience_seconds, busy_patience_seconds),
            type(self)._make_waiter(),
        )

    def close(self) -> None:
        """Ends the connection, and with it any call or stream. It does not wait."""
        self._connection.close()
