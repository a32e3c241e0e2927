"""An audit's report as HTML, for the admin and as a file that stands alone."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from extraction.audit.edits import Group
from extraction.audit.report import NEGLIGIBLE, Effect, Report, answers_heading

_HEADINGS = {
    Group.NOISE: "Noise floor",
    Group.PLACEBO: "Placebo edits",
    Group.IDENTITY: "Identity edits",
    Group.WRAPPER: "Wrapper change",
    Group.REAL: "Real edits, which must be seen",
}
_SCALES = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)


@dataclass(frozen=True, slots=True)
class Plot:
    """One effect on the report's common scale. Places are SVG lengths."""

    effect: Effect
    floor: Effect
    scale: float

    @property
    def figure(self) -> str:
        return f"{self.effect.changed.value:.1%}"

    @property
    def interval(self) -> str:
        return f"{100 * self.effect.changed.low:.1f} to {100 * self.effect.changed.high:.1f}"

    @property
    def places(self) -> dict[str, str]:
        own, floor = self.effect.changed, self.floor.changed
        shares = {"low": own.low, "value": own.value, "high": own.high}
        shares |= {"floor": floor.low, "floor_width": floor.high - floor.low}
        return {name: f"{share / self.scale:.2%}" for name, share in shares.items()}


def report_context(report: Report) -> dict[str, Any]:
    columns = {
        "One raw model run": [row.raw for row in report.rows],
        "The cross-checked result": [row.cross_checked for row in report.rows],
        answers_heading(report.setup): [row.answers for row in report.rows],
    }
    # The first row is the noise floor, without which a column says nothing.
    floors = {name: effects[0] for name, effects in columns.items() if effects[0]}
    highest = max((effect.changed.high for name in floors for effect in columns[name] if effect), default=0)
    scale = next(scale for scale in _SCALES if scale >= highest)
    rows = [
        {
            "row": row,
            "heading": _HEADINGS[row.group],
            "plots": [
                (e := columns[name][index]) and Plot(e, floor, scale) for name, floor in floors.items()
            ],
        }
        for index, row in enumerate(report.rows)
    ]
    return {
        "report": report,
        "columns": list(floors),
        "rows": rows,
        "scale": f"{scale:.0%}",
        "negligible": round(100 * NEGLIGIBLE),
    }


def standalone_html(report: Report) -> str:
    sheets = (settings.BASE_DIR / "static" / "stability" / name for name in ("standalone.css", "report.css"))
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return render_to_string("stability/standalone.html", report_context(report) | {"style": style})
