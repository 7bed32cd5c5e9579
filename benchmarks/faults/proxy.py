"""A TCP proxy on the loopback, which loses replies and connections on request."""

import socket
import threading
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit

_BOLT_COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Proxy:
    def __init__(self, target: str) -> None:
        self.target = target
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"{urlsplit(target).scheme}://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets: set[socket.socket] = set()
        self._unanswered: set[socket.socket] = set()

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._close(self._listener)
        self.cut()

    def cut(self) -> None:
        for end in list(self._sockets):
            self._close(end)

    def forward(self, data: bytes, client: socket.socket, server: socket.socket) -> None:
        server.sendall(data)

    def lose_reply(self, client: socket.socket) -> None:
        """The server does the work, and then the connection drops."""
        self._unanswered.add(client)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._up, args=(client,), daemon=True).start()

    def _up(self, client: socket.socket) -> None:
        server = socket.socket()
        with suppress(OSError):
            server.connect(("127.0.0.1", urlsplit(self.target).port))
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets.add(end)
            threading.Thread(target=self._down, args=(client, server), daemon=True).start()
            while data := client.recv(65536):
                self.forward(data, client, server)
        self._close(server, client)

    def _down(self, client: socket.socket, server: socket.socket) -> None:
        with suppress(OSError):
            while (data := server.recv(65536)) and client not in self._unanswered:
                client.sendall(data)
        self._close(client, server)

    def _close(self, *ends: socket.socket) -> None:
        for end in ends:
            self._sockets.discard(end)
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()


class BoltProxy(Proxy):
    def __init__(self, target: str) -> None:
        super().__init__(target)
        self.cuts: list[bool] = []
        """The next commits lose their connections. Each says whether it reaches Neo4j first."""
        self._cutting = threading.Lock()

    def forward(self, data: bytes, client: socket.socket, server: socket.socket) -> None:
        with self._cutting:
            if self.cuts and data.endswith(_BOLT_COMMIT):
                if not self.cuts.pop(0):
                    raise ConnectionAbortedError
                self.lose_reply(client)
        server.sendall(data)
