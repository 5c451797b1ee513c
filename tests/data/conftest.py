import pytest

from dagsmith.data.read import read_table


@pytest.fixture(scope="session")
def read_csv(tmp_path_factory):
    """Reads text or bytes as the content of a file."""
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, **options)

    return read
