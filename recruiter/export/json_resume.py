"""One file's facts as a JSON Resume (jsonresume.org), and the evidence for each value in it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from extraction.claims import Kind
from extraction.output import Json, fact_json
from recruiter.models import Fact

SCHEMA = "https://raw.githubusercontent.com/jsonresume/resume-schema/v1.0.0/schema.json"

_BASICS: dict[str, tuple[str, ...]] = {
    Kind.NAME: ("name",),
    Kind.EMAIL: ("email",),
    Kind.PHONE: ("phone",),
    Kind.LOCATION: ("location", "address"),
}
# The list that a fact belongs to, and its key in an item of that list.
_LISTED: dict[str, tuple[str, str]] = {
    Kind.JOB_EMPLOYER: ("work", "name"),
    Kind.JOB_TITLE: ("work", "position"),
    Kind.JOB_START: ("work", "startDate"),
    Kind.JOB_END: ("work", "endDate"),
    Kind.EDUCATION_INSTITUTION: ("education", "institution"),
    Kind.EDUCATION_DEGREE: ("education", "studyType"),
    Kind.EDUCATION_START: ("education", "startDate"),
    Kind.EDUCATION_END: ("education", "endDate"),
    Kind.SKILL: ("skills", "name"),
    Kind.SKILL_MENTION: ("skills", "name"),
    Kind.LANGUAGE: ("languages", "language"),
    Kind.CERTIFICATION: ("certificates", "name"),
    Kind.AWARD: ("awards", "title"),
    Kind.PROJECT: ("projects", "name"),
    Kind.PUBLICATION: ("publications", "name"),
}
_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+", re.ASCII)


def resume_and_evidence(facts: Iterable[Fact]) -> tuple[Json, list[Json]]:
    """Evidence has the JSON Pointer of its value, or null where the schema has no place for it."""
    builder = _Builder()
    evidence = [
        {
            "pointer": builder.place(fact),
            **fact_json(fact.evidence),
            "state": fact.state,
            "reported": fact.reported,
        }
        for fact in facts
        if fact.state != Fact.State.REJECTED
    ]
    builder.end_single_dates()
    # A skill that is named twice is in doubt only if both places are.
    sure = {
        each["pointer"] for each in evidence if each["state"] != Fact.State.UNSTABLE and not each["reported"]
    }
    unstable = dict.fromkeys(each["pointer"] for each in evidence if each["pointer"] not in sure | {None})
    return {"$schema": SCHEMA, **builder.resume, "meta": {"unstable": list(unstable)}}, evidence


class _Builder:
    def __init__(self) -> None:
        self.resume: dict[str, Any] = {"basics": {}}
        self._items: dict[str, dict[str, int]] = defaultdict(dict)
        self._current: set[str] = set()

    def place(self, fact: Fact) -> str | None:
        if fact.kind in _BASICS:
            return self._basic(fact)
        if fact.kind == Kind.LINK:
            return self._link(fact.value)
        if fact.value == "present" and Kind(fact.kind).is_date:
            self._current.add(fact.entry)
            return None  # the schema says this by having no end date
        section, key = _LISTED[fact.kind]
        items = self.resume.setdefault(section, [])
        item = fact.entry if Kind(fact.kind).entry_type else fact.value.casefold()
        index = self._items[section].setdefault(item, len(items))
        if index == len(items):
            items.append({})
        items[index].setdefault(key, fact.value)
        return f"/{section}/{index}/{key}"

    def end_single_dates(self) -> None:
        """With no end date, the schema would have a job or degree of 2019 go on to this day."""
        for section in ("work", "education"):
            for entry, index in self._items[section].items():
                item = self.resume[section][index]
                if "startDate" in item and entry not in self._current:
                    item.setdefault("endDate", item["startDate"])

    def _basic(self, fact: Fact) -> str | None:
        first, *inner = path = _BASICS[fact.kind]
        if fact.kind == Kind.NAME and fact.state == Fact.State.UNSTABLE:
            return None  # no name is better than a wrong one
        if first in self.resume["basics"] or (fact.kind == Kind.EMAIL and not _EMAIL.fullmatch(fact.value)):
            return None
        self.resume["basics"][first] = {inner[0]: fact.value} if inner else fact.value
        return "/basics/" + "/".join(path)

    def _link(self, link: str) -> str:
        address = link if re.match(r"https?://", link, re.IGNORECASE) else f"https://{link}"
        profiles = self.resume["basics"].setdefault("profiles", [])
        profiles.append({"url": quote(address, safe=":/?#@!$&'()*+,;=%")})
        return f"/basics/profiles/{len(profiles) - 1}/url"
