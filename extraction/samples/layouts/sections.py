"""The pieces that layouts share, written in one author's manner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from extraction.samples.content import content
from extraction.samples.dates import write_birthday, write_date, write_period
from extraction.samples.look import Look
from extraction.samples.person import TODAY, Entry, Person
from extraction.samples.plan import Block, Chips, Part, Plan, Run, Table, Text, text


@dataclass(frozen=True)
class Sections:
    person: Person
    look: Look
    narrow: bool = False  # in a sidebar, where lists go one item to a line

    def plan(self, part: Part) -> Plan:
        person, look = self.person, self.look
        parts = [self.letter(), part] if look.letter else [part]
        running = (f"{person.name} – {look.words['title']}", look.words["page"]) if look.running else ("", "")
        return Plan(person.language, look.theme, parts, *running)

    def period(self, entry: Entry) -> str:
        return write_period(entry, self.look, self.person.language)

    @property
    def spaceless(self) -> bool:
        return self.person.language in ("ja", "zh")

    def listed(self, items: Iterable[str]) -> str:
        return ("、" if self.spaceless else ", ").join(items)

    def captioned(self, caption: str, value: Run, space: float = 0.1) -> Text:
        colon = "：" if self.spaceless else " : " if self.person.language == "fr" else ": "
        return Text([Run(caption + colon, bold=self.look.styled), value], space=space)

    def letter(self) -> Part:
        person = self.person
        values = {"company": person.addressee, "title": person.headline, "name": person.name}
        today = write_date(TODAY, "LLLL yyyy", person.language)
        lines = [person.addressee, person.location, today]
        body = [paragraph.format(**values) for paragraph in content(person.language).letter]
        return Part([*map(text, lines), *(text(paragraph, space=1.4) for paragraph in body)])

    def name(self) -> list[Block]:
        person, look = self.person, self.look
        tracking = 0.18 if look.name == "tracked" and not self.narrow else 0.0
        size = 1.0 if not look.styled else 1.7 if self.narrow else 2.0 if tracking else 2.4
        name = Run(person.name, bold=look.styled, tone="accent" if look.styled else "ink")
        lines = [Text([name], size=size, level=1, tracking=tracking)]
        if look.title:
            lines.insert(0, text(look.words["title"].upper(), size=min(size, 1.3), bold=look.styled))
        if look.headline:
            lines.append(text(person.headline, size=min(size, 1.25), tone="muted" if look.styled else "ink"))
        return [replace(line, align="center" if look.centred else "left") for line in lines]

    def contacts(self) -> dict[str, Run]:
        person = self.person
        address = f"{person.street}, {person.location}" if self.look.personal else person.location
        contacts = {
            "address": Run(address),
            "phone": Run(person.phone),
            "email": Run(person.email, link=f"mailto:{person.email}"),
            "link": Run(person.link, link=f"https://{person.link}"),
            "born": Run(write_birthday(person.born, person.language) if self.look.personal else ""),
        }
        return {key: run for key, run in contacts.items() if run.text}

    def contact_lines(self) -> list[Text]:
        return [
            self.captioned(self.look.words[key], run)
            if key == "born" or self.look.contact == "captioned"
            else Text([run], space=0.2)
            for key, run in self.contacts().items()
        ]

    def header(self) -> list[Block]:
        look, lines = self.look, self.contact_lines()
        if look.contact == "split":
            right: list[Block] = [replace(line, align="right", size=0.92) for line in lines]
            return [Table([[replace(self, look=replace(look, centred=False)).name(), right]], (0.6, 0.4))]
        if look.contact in ("line", "above"):
            between = Run(look.separator if look.separator != ", " else " | ", tone="muted")
            runs = [run for line in lines for run in (between, *line.runs)][1:]
            lines = [Text(runs, size=0.95, space=0.4)]
        lines = [replace(line, align="center" if look.centred else "left") for line in lines]
        return [*lines, *self.name()] if look.contact == "above" else [*self.name(), *lines]

    def heading(self, key: str) -> Text:
        look, words = self.look, self.look.words[key]
        if look.heading == "colon":
            return text(words + ":", space=1.2)
        if look.heading == "capitals":
            return text(words.upper(), space=1.2)
        spread = look.heading in ("tracked", "spaced")
        if look.capitals or spread:
            words = words.upper()
        # Headings that are spread out don't wrap, so long ones stay as they are.
        spread &= len(words) <= (11 if self.narrow else 26)
        if spread and look.heading == "spaced":
            words = "\xa0".join(words.replace(" ", "\xa0"))
        return Text(
            [Run(words, bold=True, tone="ink" if look.heading == "bold" else "accent")],
            size={"large": 1.35, "bold": 1.0}.get(look.heading, 1.1),
            space=1.4,
            level=2,
            tracking=0.2 if spread and look.heading == "tracked" else 0.0,
            decoration="band"
            if look.heading == "band"
            else ""
            if look.heading in ("large", "bold")
            else "rule",
        )

    def sections(self, keys: Iterable[str]) -> list[Block]:
        return [block for key in keys if (body := self.body(key)) for block in (self.heading(key), *body)]

    def body(self, key: str) -> Sequence[Block]:
        person = self.person
        match key:
            case "contact":
                return [replace(line, size=0.92) for line in self.contact_lines()]
            case "summary":
                return [text(person.summary, space=0.4)] if self.look.summary and person.summary else []
            case "jobs" | "education" | "volunteering":
                return [block for group in self.groups(key) for block in self.group(group, key)]
            case "skills":
                return self.skills()
            case "languages":
                return self.languages()
            case "certifications":
                return self.certifications()
            case "projects":
                pairs = person.projects.items()
                return [line for name, about in pairs for line in (self.lead(name), text(about))]
            case "awards":
                return self.items(person.awards)
            case "hobbies":
                return [text(self.listed(person.hobbies), space=0.4)] if person.hobbies else []
            case "referees":
                return self.referees()
        raise ValueError(f"There is no section {key!r}.")

    def lead(self, words: str) -> Text:
        return text(words, bold=self.look.styled, space=0.7)

    def items(self, items: Iterable[str]) -> list[Text]:
        return [Text([Run(item)], bullet=self.look.bullet, space=0.2) for item in items]

    def details(self, entry: Entry) -> list[Text]:
        if self.look.bullet or not entry.details:
            return self.items(entry.details)
        stop = "。" if self.spaceless else ". "
        return [text(stop.join(entry.details) + stop.strip(), space=0.2)]

    def groups(self, key: str) -> list[list[Entry]]:
        entries: tuple[Entry, ...] = getattr(self.person, key)
        if self.look.grouped and key == "jobs":
            return [list(group) for _, group in groupby(entries, key=lambda entry: entry.organisation)]
        return [[entry] for entry in entries]

    def group(self, entries: list[Entry], key: str) -> list[Text]:
        arrangement = self.look.education if key == "education" else self.look.jobs
        if self.narrow:
            arrangement = "role / organisation / dates"
        if len(entries) == 1:
            return self.entry(entries[0], arrangement, key)
        employer = self.entry(replace(entries[0], details=()), "organisation place", key)[0]
        roles = "role > dates" if ">" in arrangement else "role / dates"
        lines = [line for entry in entries for line in self.entry(entry, roles, key, space=0.35)]
        return [replace(employer, size=1.08 if self.look.styled else 1.0), *lines]

    def entry(self, entry: Entry, arrangement: str, key: str, space: float = 0.8) -> list[Text]:
        fields = self._fields(entry, arrangement)
        lines = []
        for line in arrangement.split(" / "):
            if line.endswith(":"):
                caption = self.look.words[f"{'education' if key == 'education' else 'job'}_{line[:-1]}"]
                lines.append(self.captioned(caption, Run(fields[line[:-1]].text)))
                continue
            left, _, right = line.partition(">")
            lines.append(Text(self._joined(left, fields), right=self._joined(right, fields)))
        first, *rest = [line for line in lines if line.plain]
        return [replace(first, space=space), *rest, *self.details(entry)]

    def _fields(self, entry: Entry, arrangement: str) -> dict[str, Run]:
        look = self.look
        fields = {
            "role": Run(entry.role or ""),
            "organisation": Run(entry.organisation),
            "dates": Run(self.period(entry), tone="muted" if look.styled else "ink"),
            "place": Run(entry.place, tone="muted" if look.styled else "ink"),
        }
        if look.styled:
            first, second = sorted(("role", "organisation"), key=f"{arrangement} role organisation".index)
            fields[first] = fields[first]._replace(bold=True)
            fields[second] = fields[second]._replace(
                bold=look.emphasis == "bold",
                italic=look.emphasis == "italic",
                tone="accent" if look.emphasis == "accent" else "ink",
            )
        return fields

    def _joined(self, names: str, fields: dict[str, Run]) -> list[Run]:
        runs: list[Run] = []
        between = self.look.separator
        for name in names.split():
            if name == "at":
                between = f" {self.look.words['at']} "
            elif (run := fields[name.strip("()")]).text:
                if name.startswith("("):
                    between, run = " ", run._replace(text=f"({run.text})")
                runs += [Run(between), run] if runs else [run]
                between = self.look.separator
        return runs

    def skills(self) -> Sequence[Block]:
        names, manner = self.person.skill_names, self.look.skills
        if not names:
            return []
        if manner == "chips":
            return [Chips(names)]
        if manner == "captioned":
            groups = self.person.skills.items()
            return [self.captioned(caption, Run(self.listed(group)), 0.3) for caption, group in groups]
        if manner == "rated" and not self.narrow:
            levels = self.look.words["skill_levels"].split("/")
            return self.items(f"{name} – {levels[len(name) % len(levels)]}" for name in names)
        if manner == "grid" and not self.narrow:
            each = -(-len(names) // 3)
            cells: list[list[Block]] = [[*self.items(names[i * each : (i + 1) * each])] for i in range(3)]
            return [Table([cells], (1 / 3,) * 3, space=0.2)]
        if manner in ("commas", "separated"):
            between = self.look.separator if self.look.separator.strip() in "|·•" else "; "
            return [text(self.listed(names) if manner == "commas" else between.join(names), space=0.4)]
        return self.items(names)

    def languages(self) -> Sequence[Block]:
        spoken = [self.look.languages.format(*pair) for pair in self.person.languages.items()]
        if spoken and not self.narrow and self.look.skills in ("commas", "separated", "captioned", "chips"):
            return [text(self.listed(spoken), space=0.4)]
        return self.items(spoken)

    def certifications(self) -> Sequence[Block]:
        return self.items(
            self.look.certifications.format(name=item.name, issuer=item.issuer, year=item.date.year)
            for item in self.person.certifications
        )

    def referees(self) -> Sequence[Block]:
        lines = []
        for referee in self.person.referees:
            about = (f"{referee.title}, {referee.employer}", referee.phone, referee.email)
            lines += [self.lead(referee.name), *map(text, about)]
        return lines
