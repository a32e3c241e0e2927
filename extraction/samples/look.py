"""The names that `design` had in release 0.1.0, for programs that pass one to `generate.render`."""

from extraction.samples.design import Design as Look
from extraction.samples.design import choose_design as choose_look

__all__ = ["Look", "choose_look"]
