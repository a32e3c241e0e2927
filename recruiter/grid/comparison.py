"""What stands side by side in a comparison, below the opening's columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.claims import EntryType, Kind
from recruiter.grid.rows import Row
from recruiter.indexing.digest import ANOTHER_READING, Brief
from recruiter.search.files import Post

FEWEST, MOST = 2, 5

_POSTS = {"Jobs": EntryType.JOB, "Education": EntryType.EDUCATION}
_LISTS = {
    "Skills": (Kind.SKILL, Kind.SKILL_MENTION),
    "Certifications": (Kind.CERTIFICATION,),
    "Languages": (Kind.LANGUAGE,),
    "Location": (Kind.LOCATION,),
}


@dataclass(frozen=True, slots=True)
class Part:
    """One applicant's share of a section. Each item comes with the id of its upload."""

    row: Row
    posts: list[tuple[int, Post]]
    briefs: list[tuple[int, Brief]]


def sections(rows: Sequence[Row]) -> list[tuple[str, list[Part]]]:
    return [
        *((heading, [Part(row, _posts(row, type), []) for row in rows]) for heading, type in _POSTS.items()),
        *(
            (heading, [Part(row, [], _briefs(row, kinds)) for row in rows])
            for heading, kinds in _LISTS.items()
        ),
    ]


def _posts(row: Row, entry_type: EntryType) -> list[tuple[int, Post]]:
    """A job that stands in two of the applicant's files is shown once, from the later."""
    posts: dict[tuple[str, ...], tuple[int, Post]] = {}
    for file in row.files:
        for key, post in file.posts.items():
            if key.startswith(entry_type) and (post.what or post.where):
                posts.setdefault((post.what_text, post.where_text, post.when), (file.upload_id, post))
    return sorted(posts.values(), key=lambda each: each[1].recency, reverse=True)


def _briefs(row: Row, kinds: Sequence[Kind]) -> list[tuple[int, Brief]]:
    """Each value once: where it is not in doubt, if there is such a place."""
    briefs: dict[str, tuple[int, Brief]] = {}
    for file in row.files:
        for brief in file.digest.briefs:
            if brief.kind in kinds and brief.doubt != ANOTHER_READING:
                earlier = briefs.get(brief.value.casefold())
                if earlier is None or (earlier[1].doubt and not brief.doubt):
                    briefs[brief.value.casefold()] = file.upload_id, brief
    return list(briefs.values())
