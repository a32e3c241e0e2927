"""Imported by the read worker before it forks.

spaCy's pipeline takes seconds to build. Built here, every child shares it and no upload waits for it.
"""

from extraction.pipeline import warm_up
from recruiter.processing import extracting, pictures  # noqa: F401 - so that the children need not load them

warm_up()
