import pytest

import isthmus


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write text or bytes to a file in the working folder, and give back its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return name

    return write


@pytest.fixture
def rows():
    """Read sources as (id, text, label) triples."""
    return lambda *sources, **options: [
        (document.id, document.text, document.label)
        for document in isthmus.read(*sources, **options)
    ]
