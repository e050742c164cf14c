"""Pictures, and the README's examples."""

import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import EAST, WEST

import clearway


def test_a_notebook_gets_a_picture(rooms: clearway.World) -> None:
    png = rooms._repr_png_()
    width, height = struct.unpack(">II", png[16:24])
    assert (png[1:4], width / height) == (b"PNG", pytest.approx(10 / 6, rel=0.05))
    picture = rooms.draw([rooms.path(WEST, EAST), None], pixels=100)
    assert picture._repr_png_() != rooms.draw(pixels=100).to_png()
    assert ElementTree.fromstring(picture._repr_svg_()).tag.endswith("svg")


def test_the_readme_runs() -> None:
    blocks = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[1] / "README.md").read_text(), re.S)
    assert len(blocks[0].splitlines()) == 10
    exec("".join(blocks), {})
    assert sorted(file.name for file in Path().iterdir()) == ["crowd.svg", "path.png"]
