"""Write a plan as hard-wrapped plain text or as Markdown."""

import re
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from extraction.samples.plan import Block, Chips, Inline, Plan, Table, Text

_WIDTH = 78


def _in_order(plan: Plan) -> list[Block]:
    return [block for part in plan.parts for block in (*part.top, *part.main, *part.side)]


def write_txt(plan: Plan) -> bytes:
    return ("\n".join(_lines(_in_order(plan), _WIDTH)).strip("\n") + "\n").encode()


def _lines(blocks: list[Block], width: int) -> Iterator[str]:
    for block in blocks:
        if block.space >= 0.7:
            yield ""
        match block:
            case Text():
                yield from _text_lines(block, width)
            case Chips():
                yield from _wrap(", ".join(block.items), width)
            case Table():
                widths = [int(width * share) for share in block.widths]
                for row in block.rows:
                    # A list typed in three columns overruns them sooner than wrap.
                    slack = width if len(row) > 2 else -3
                    cells = [_lines(cell, room + slack) for cell, room in zip(row, widths, strict=True)]
                    for pieces in zip_longest(*cells, fillvalue=""):
                        yield "".join(map(_padded, pieces, widths)).rstrip()


def _padded(piece: str, width: int) -> str:
    return f"{piece}   ".ljust(width)


def _wrap(words: str, width: int, marker: str = "") -> list[str]:
    return textwrap.wrap(
        words,
        width,
        initial_indent=marker,
        subsequent_indent=" " * len(marker),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _text_lines(block: Text, width: int) -> list[str]:
    right = "".join(run.text for run in block.right)
    if right:
        return [_padded(block.plain, width - len(right)) + right]
    lines = _wrap(block.plain, width, f"{block.bullet} " if block.bullet else "")
    if block.align == "center":
        lines = [line.center(width).rstrip() for line in lines]
    if block.decoration:
        lines.append(("=" if block.decoration == "band" else "-") * len(lines[-1]))
    return lines


def write_markdown(plan: Plan) -> bytes:
    return ("".join(map(_markdown, _in_order(plan))).strip() + "\n").encode()


def _markdown(block: Block) -> str:
    match block:
        case Chips():
            return "\n" + " ".join(f"`{item}`" for item in block.items) + "\n"
        case Table(grid=True):
            head, *rows = (
                "| "
                + " | ".join(
                    "<br>".join(_inline(b.runs) for b in cell if isinstance(b, Text)) for cell in row
                )
                for row in block.rows
            )
            return "\n" + " |\n".join([head, "| ---" * len(block.widths), *rows]) + " |\n"
        case Table():
            return "".join(_markdown(inner) for row in block.rows for cell in row for inner in cell)
        case Text(level=0):
            line = _inline([*block.runs, Inline(" | "), *block.right] if block.right else block.runs)
            return f"- {line}\n" if block.bullet else f"\n{line}\n"
        case _:
            return f"\n{'#' * block.level} {block.plain}\n"


def _inline(runs: list[Inline]) -> str:
    return "".join(map(_emphasised, runs))


def _emphasised(run: Inline) -> str:
    words = re.sub(r"([*|`\[\]])", r"\\\1", run.text)
    marks = "**" * run.bold + "*" * run.italic
    if run.link:
        return f"[{words}]({run.link})"
    # Marks that end on punctuation count only before a space.
    return f"{marks}{words.strip()}{marks}{' ' * words.endswith((' ', '：'))}" if marks else words
