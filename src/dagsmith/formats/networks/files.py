"""Reading and writing network files, in the format that the extension names."""

from collections.abc import Callable

from dagsmith.formats.paths import choose_format, naming
from dagsmith.network.network import Network
from dagsmith.runtime.files import FilePath, read_bytes

NETWORK_READERS: dict[str, Callable[[bytes], Network]] = {}
NETWORK_WRITERS: dict[str, Callable[[Network], bytes]] = {}


def read_network(path: FilePath) -> Network:
    parse = choose_format(path, NETWORK_READERS, "read a network")
    raw = read_bytes(path)
    with naming(path):
        return parse(raw)
