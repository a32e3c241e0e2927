"""A scripted model that knows some resumes by heart. It shows faults, and says nothing about accuracy."""

import json
from random import Random

from extraction.dates import find_periods
from tests.support.model_server import completion

EMPLOYERS = ("Harlow Freight", "Pinefield Bank", "Tern Foods", "Wren Media", "Alder Clinic", "Kestrel Air")
TITLES = ("Data Engineer", "Data Analyst", "Store Manager", "Accountant", "Sales Assistant")
SKILLS = ("Python", "SQL", "Excel", "Tableau", "Docker", "Java", "Git", "Linux", "Jira", "SAP")


def resume_text(number):
    random = Random(number)
    jobs = zip(random.sample(TITLES, 3), random.sample(EMPLOYERS, 3), (2021, 2017, 2013), strict=True)
    return "\n".join(
        [
            f"Maren Okafor\nmaren{number}@example.org\n\nEXPERIENCE",
            *(f"{title} | {name} Ltd | May {year} – June {year + 3}\n" for title, name, year in jobs),
            "EDUCATION\nBSc Mathematics | University of Leeds | 2008 – 2011\n",
            f"SKILLS\n{', '.join(random.sample(SKILLS, 6))}\n",
        ]
    )


def answer_to(text):
    """What a perfect model says of a `resume_text`, however the audit has edited it."""
    answer = {"jobs": [], "education": [], "skills": text.partition("SKILLS\n")[2].split("\n")[0].split(", ")}
    for role, organisation, dates in (line.split(" | ") for line in text.split("\n") if " | " in line):
        period = next(find_periods(dates))
        when = {"start": dates[slice(*period.first.span)], "end": dates[slice(*period.last.span)]}
        if role.startswith("BSc"):
            answer["education"].append({"institution": organisation, "degree": role, **when})
        else:
            answer["jobs"].append({"employer": organisation, "title": role, **when})
    return answer


def noisy(answer, random, share):
    """Leaves out that share of the values. `random` is the server's own, as sampling would be."""

    def kept(value):
        return None if random.random() < share else value

    return {
        key: [
            {k: kept(v) for k, v in item.items()} if isinstance(item, dict) else kept(item) for item in items
        ]
        for key, items in answer.items()
    }


def counted(request, answer, *, hidden=0, most=10**6):
    """A reply with a truthful count of tokens, one a word."""
    return completion(json.dumps(answer), prompt_tokens=min(len(request.prompt.split()) + hidden, most))


def lists_words(request):
    """For text that the model doesn't know by heart: each capitalised word is a skill."""
    return {"skills": [word for word in request.resume.split() if word.istitle() and word.isalpha()]}
