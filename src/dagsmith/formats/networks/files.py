"""Reading and writing network files, in the format that the extension names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from dagsmith.formats.networks import bif, hugin, network_json, uai, xdsl, xmlbif
from dagsmith.formats.paths import choose_format, naming
from dagsmith.network.network import Network
from dagsmith.runtime.files import FilePath, read_text

_FORMATS = {
    ".json": network_json,
    ".bif": bif,
    ".xmlbif": xmlbif,
    ".bifxml": xmlbif,
    ".xml": xmlbif,
    ".net": hugin,
    ".xdsl": xdsl,
    ".uai": uai,
}


def _encoded(spell: Callable[[Network], str], network: Network) -> bytes:
    return spell(network).encode()


NETWORK_READERS: dict[str, Callable[[str], Network]] = {
    suffix: module.parse for suffix, module in _FORMATS.items()
}
NETWORK_WRITERS: dict[str, Callable[[Network], bytes]] = {
    suffix: partial(_encoded, module.spell) for suffix, module in _FORMATS.items()
}


def read_network(path: FilePath) -> Network:
    """Read a network from JSON, BIF, XMLBIF, Hugin NET, GeNIe XDSL or UAI, gzipped or not."""
    parse = choose_format(path, NETWORK_READERS, "read a network")
    text = read_text(path)
    with naming(path):
        network = parse(text)
    network.inputs = (Path(path).absolute(),)
    return network
