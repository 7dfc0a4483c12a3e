"""The package's exceptions."""


class Error(Exception):
    """The renderer refused a request, or is gone. `code` is the protocol's, or else `gone`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Rejected(Error):
    """A delta changed nothing. `op` is the index of the op at fault, or -1."""

    def __init__(self, code: str, message: str, op: int = -1) -> None:
        super().__init__(code, message)
        self.op = op
