"""A proxy in front of the tests' server, which counts requests, loses replies or answers itself."""

from benchmarks.faults import proxy


class Proxy(proxy.Proxy):
    def __init__(self, target):
        super().__init__(target)
        self.requests, self._losses, self._answers = 0, 0, []

    def lose_replies(self, count):
        self._losses = count

    def answer(self, status, body=b""):
        """In place of the server, to the next request."""
        head = f"HTTP/1.1 {status} No\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        self._answers.append(head.encode() + body)

    def forward(self, data, client, server):
        if data.startswith(b"POST "):
            self.requests += 1
            if self._answers:
                client.sendall(self._answers.pop(0))
                while client.recv(65536):
                    pass
                return
            if self._losses:
                self._losses -= 1
                self.lose_reply(client)
        server.sendall(data)
