"""The code and the tables of the page "Certify the model you already have"."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "chapters" / "beyond_your_model.md"


def run(heading, **variables):
    """Run the Python blocks under a heading, and return their variables."""
    section = PAGE.read_text("utf-8").partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    blocks = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    assert blocks
    exec("\n".join(blocks), variables)
    return variables


def table(first_heading):
    """The rows of numbers in a table."""
    lines = PAGE.read_text("utf-8").partition(f"| {first_heading} |")[2].partition("\n\n")[0]
    rows = [[float(cell) for cell in line.strip("|").split("|")] for line in lines.split("\n")[2:]]
    assert rows
    return rows
