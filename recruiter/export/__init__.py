"""Facts out of Verbatim. Every form keeps the quotes and marks what is unstable."""

from recruiter.export.lines import fact_lines

__all__ = ["fact_lines"]
