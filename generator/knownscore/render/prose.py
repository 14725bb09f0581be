"""Fixed prose, from templates that anyone can reword.

Paragraphs are separated by an empty line. One can be `# A heading`, or start with `**bold words**`,
`- ` for a bullet or `> ` for small print. `[[name]]` stands for a block that Python made.
"""

import re
from importlib import resources
from typing import Any

import jinja2

from knownscore.render.document import ROWS_TO_A_GROUP, Block, Bullets, Heading, Text


def templates(**options: Any) -> jinja2.Environment:
    folder = resources.files("knownscore.templates")
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: folder.joinpath(name).read_text("utf-8")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    environment.globals["rows_to_a_group"] = ROWS_TO_A_GROUP
    return environment


def prose(template: str, **values: Any) -> list[Block]:
    blocks: list[Block] = []
    source = templates().get_template(template).render(values)
    for paragraph in re.split(r"\n\s*\n", source.strip()):
        parts = re.fullmatch(r"(?:([#>-]) )?(?:\*\*(.*?)\*\* ?)?(.*)", " ".join(paragraph.split()))
        sign, lead, words = parts.groups("") if parts else ("", "", "")
        if sign == "#":
            blocks.append(Heading(words))
        elif words.startswith("[["):
            blocks.append(values[words.strip("[]")])
        elif sign != "-":
            blocks.append(Text(words, lead, small=sign == ">"))
        elif blocks and isinstance(blocks[-1], Bullets):
            blocks[-1].points.append(Text(words, lead))
        else:
            blocks.append(Bullets([Text(words, lead)]))
    return blocks
