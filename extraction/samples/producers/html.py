"""Write a plan as a web page, and print that page with Chromium."""

import os
import shutil
import subprocess
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

from extraction.samples.plan import Block, Chips, Inline, Part, Plan, Table, Text

_FONTS = {
    "sans": "Arial, 'Liberation Sans'",
    "serif": "'Times New Roman', 'Liberation Serif'",
    "humanist": "Calibri, Carlito, 'DejaVu Sans'",
}
_CJK = {"ja": ", 'Noto Sans CJK JP'", "zh": ", 'Noto Sans CJK SC'"}
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-pdf-header-footer"
)


def write_html(plan: Plan) -> bytes:
    body = "\n".join(_part(part, plan) for part in plan.parts)
    head = f'<meta charset="utf-8">\n<title>CV</title>\n<style>{_css(plan)}</style>'
    page = f'<html lang="{plan.language}">\n<head>{head}</head>\n<body>{body}</body></html>'
    return f"<!DOCTYPE html>\n{page}\n".encode()


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


def print_html(plan: Plan) -> bytes:
    browser = find_browser()
    if browser is None:
        raise ValueError("The chromium producer needs Chromium or Chrome on the PATH.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page, printed = Path(folder, "resume.html"), Path(folder, "resume.pdf")
        page.write_bytes(write_html(plan))
        command = [browser, *_FLAGS.split(), f"--user-data-dir={folder}/profile", f"--print-to-pdf={printed}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium won't start as root without it
        subprocess.run([*command, page.as_uri()], check=True, capture_output=True, timeout=120)
        return printed.read_bytes()


def _css(plan: Plan) -> str:
    theme = plan.theme
    footer = plan.footer.replace("{page}", '" counter(page) "').replace("{pages}", '" counter(pages) "')
    side_padding = f"padding: 0 {theme.gutter / 2}pt 12pt; background: {theme.side_colour};"
    return f"""
@page {{ size: {theme.page[0]}pt {theme.page[1]}pt; margin: {theme.margin}pt;
  @top-left {{ content: "{plan.header}"; font: 8pt sans-serif }}
  @bottom-right {{ content: "{footer}"; font: 8pt sans-serif }} }}
@page :first {{ @top-left {{ content: "" }} }}
body {{ font-family: {_FONTS[theme.font]}{_CJK.get(plan.language, "")}; font-size: {theme.size}pt;
  line-height: {theme.leading}; color: {theme.colour("ink")}; max-width: 560pt; margin: 0 auto;
  print-color-adjust: exact; overflow-wrap: break-word }}
h1, h2, p, ul {{ margin: 0; font-size: inherit; font-weight: normal }}
h2 {{ break-after: avoid }}
ul {{ padding-left: 1.3em }}
a {{ color: inherit; text-decoration: none }}
table {{ width: 100%; border-collapse: collapse; table-layout: fixed }}
td {{ vertical-align: top; padding: 0 10pt 0 0 }}
td:last-child {{ padding: 0 }}
.grid td {{ border: 0.6pt solid #555; padding: 3pt 5pt }}
article + article {{ break-before: page }}
header.dark {{ background: {theme.accent}; padding: 16pt }}
.columns {{ display: flex; gap: {theme.gutter / (2 if theme.side_fill else 1)}pt }}
main {{ flex: 1; min-width: 0; order: {int(theme.side_left)} }}
aside {{ width: {theme.side_width:.0%}; order: {int(not theme.side_left)};
  {side_padding * bool(theme.side_fill)} }}
.accent {{ color: {theme.accent} }}
.muted {{ color: {theme.colour("muted")} }}
.dark, .dark .accent, .dark .muted {{ color: #fff }}
.spread {{ display: flex; justify-content: space-between; gap: 12pt }}
.spread > :last-child {{ white-space: nowrap }}
.rule {{ border-bottom: 0.7pt solid {theme.tint(0.55)} }}
.band {{ background: {theme.tint(0.16)}; padding: 1pt 3pt }}
.chip {{ display: inline-block; margin: 0 4pt 4pt 0; padding: 2pt 5pt; border-radius: 3pt; font-size: 0.9em;
  background: {theme.tint(0.18)} }}
.dark .chip, .dark .band {{ background: {theme.tint(0.8)} }}
"""


def _part(part: Part, plan: Plan) -> str:
    theme = plan.theme
    top = f'<header class="{"dark" * theme.dark_top}">{_blocks(part.top)}</header>\n' if part.top else ""
    columns = [f"<main>{_blocks(part.main)}</main>"]
    if part.side:
        columns.insert(not theme.side_first, f'<aside class="{theme.side_fill}">{_blocks(part.side)}</aside>')
    return f'<article>{top}<div class="columns">{"".join(columns)}</div></article>'


def _blocks(blocks: list[Block]) -> str:
    html = []
    for bullet, group in groupby(blocks, key=lambda block: block.bullet if isinstance(block, Text) else ""):
        inner = "\n".join(map(_block, group))
        marker = "" if bullet == "•" else f" style=\"list-style-type: '{bullet} '\""
        html.append(f"<ul{marker}>{inner}</ul>" if bullet else inner)
    return "\n".join(html)


def _block(block: Block) -> str:
    match block:
        case Chips():
            chips = "".join(f'<span class="chip">{escape(item)}</span>' for item in block.items)
            return f'<div style="margin-top: {block.space}em">{chips}</div>'
        case Table():
            columns = "".join(f'<col style="width: {width:.0%}">' for width in block.widths)
            rows = "\n".join(
                f"<tr>{''.join(f'<td>{_blocks(cell)}</td>' for cell in row)}</tr>" for row in block.rows
            )
            attributes = f'class="{"grid" * block.grid}" style="margin-top: {block.space}em"'
            return f"<table {attributes}>{columns}{rows}</table>"
        case Text():
            return _text(block)


def _text(block: Text) -> str:
    tag = f"h{block.level}" if block.level else "li" if block.bullet else "p"
    style = (
        f"margin-top: {block.space / block.size:.2f}em; font-size: {block.size}em; text-align: {block.align}"
    )
    if block.tracking:
        style += f"; letter-spacing: {block.tracking}em"
    inner = "".join(map(_run, block.runs))
    if block.right:
        inner = f"<span>{inner}</span><span>{''.join(map(_run, block.right))}</span>"
    return f'<{tag} class="{"spread" if block.right else block.decoration}" style="{style}">{inner}</{tag}>'


def _run(run: Inline) -> str:
    html = escape(run.text)
    if run.bold:
        html = f"<strong>{html}</strong>"
    if run.italic:
        html = f"<em>{html}</em>"
    if run.tone != "ink":
        html = f'<span class="{run.tone}">{html}</span>'
    return f'<a href="{escape(run.link)}">{html}</a>' if run.link else html
