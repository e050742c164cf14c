from pathlib import Path

import pytest
from support import two_rooms

import clearway


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rooms() -> clearway.World:
    return clearway.bake_grid(two_rooms(), cell=0.5)
