"""The sections that layouts share, written in one design."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from extraction.samples.content import content
from extraction.samples.dates import write_birthday, write_date, write_period
from extraction.samples.design import Design
from extraction.samples.person import TODAY, Entry, Person
from extraction.samples.plan import Block, Chips, Inline, Part, Plan, Table, Text, text


@dataclass(frozen=True)
class Sections:
    person: Person
    design: Design
    narrow: bool = False  # in a sidebar, where lists go one item to a line

    def plan(self, part: Part) -> Plan:
        person, design = self.person, self.design
        parts = [self.letter(), part] if design.letter else [part]
        running = (
            (f"{person.name} – {design.words['title']}", design.words["page"]) if design.running else ("", "")
        )
        return Plan(person.language, design.theme, parts, *running)

    def period(self, entry: Entry) -> str:
        return write_period(entry, self.design, self.person.language)

    @property
    def spaceless(self) -> bool:
        return self.person.language in ("ja", "zh")

    def listed(self, items: Iterable[str]) -> str:
        return ("、" if self.spaceless else ", ").join(items)

    def captioned(self, caption: str, value: Inline, space: float = 0.1) -> Text:
        colon = "：" if self.spaceless else " : " if self.person.language == "fr" else ": "
        return Text([Inline(caption + colon, bold=self.design.styled), value], space=space)

    def letter(self) -> Part:
        person = self.person
        values = {"company": person.addressee, "title": person.headline, "name": person.name}
        today = write_date(TODAY, "LLLL yyyy", person.language)
        lines = [person.addressee, person.location, today]
        body = [paragraph.format(**values) for paragraph in content(person.language).letter]
        return Part([*map(text, lines), *(text(paragraph, space=1.4) for paragraph in body)])

    def name(self) -> list[Block]:
        person, design = self.person, self.design
        tracking = 0.18 if design.name == "tracked" and not self.narrow else 0.0
        size = 1.0 if not design.styled else 1.7 if self.narrow else 2.0 if tracking else 2.4
        name = Inline(person.name, bold=design.styled, tone="accent" if design.styled else "ink")
        lines = [Text([name], size=size, level=1, tracking=tracking)]
        if design.title:
            lines.insert(0, text(design.words["title"].upper(), size=min(size, 1.3), bold=design.styled))
        if design.headline:
            lines.append(
                text(person.headline, size=min(size, 1.25), tone="muted" if design.styled else "ink")
            )
        return [replace(line, align="center" if design.centred else "left") for line in lines]

    def contacts(self) -> dict[str, Inline]:
        person = self.person
        address = f"{person.street}, {person.location}" if self.design.personal else person.location
        contacts = {
            "address": Inline(address),
            "phone": Inline(person.phone),
            "email": Inline(person.email, link=f"mailto:{person.email}"),
            "link": Inline(person.link, link=f"https://{person.link}"),
            "born": Inline(write_birthday(person.born, person.language) if self.design.personal else ""),
        }
        return {key: run for key, run in contacts.items() if run.text}

    def contact_lines(self) -> list[Text]:
        return [
            self.captioned(self.design.words[key], run)
            if key == "born" or self.design.contact == "captioned"
            else Text([run], space=0.2)
            for key, run in self.contacts().items()
        ]

    def header(self) -> list[Block]:
        design, lines = self.design, self.contact_lines()
        if design.contact == "split":
            right: list[Block] = [replace(line, align="right", size=0.92) for line in lines]
            return [Table([[replace(self, design=replace(design, centred=False)).name(), right]], (0.6, 0.4))]
        if design.contact in ("line", "above"):
            between = Inline(design.separator if design.separator != ", " else " | ", tone="muted")
            runs = [run for line in lines for run in (between, *line.runs)][1:]
            lines = [Text(runs, size=0.95, space=0.4)]
        lines = [replace(line, align="center" if design.centred else "left") for line in lines]
        return [*lines, *self.name()] if design.contact == "above" else [*self.name(), *lines]

    def heading(self, key: str) -> Text:
        design, words = self.design, self.design.words[key]
        if design.heading == "colon":
            return text(words + ":", space=1.2)
        if design.heading == "capitals":
            return text(words.upper(), space=1.2)
        spread = design.heading in ("tracked", "spaced")
        if design.capitals or spread:
            words = words.upper()
        # Headings that are spread out don't wrap, so long ones stay as they are.
        spread &= len(words) <= (11 if self.narrow else 26)
        if spread and design.heading == "spaced":
            words = "\xa0".join(words.replace(" ", "\xa0"))
        return Text(
            [Inline(words, bold=True, tone="ink" if design.heading == "bold" else "accent")],
            size={"large": 1.35, "bold": 1.0}.get(design.heading, 1.1),
            space=1.4,
            level=2,
            tracking=0.2 if spread and design.heading == "tracked" else 0.0,
            decoration="band"
            if design.heading == "band"
            else ""
            if design.heading in ("large", "bold")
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
                return [text(person.summary, space=0.4)] if self.design.summary and person.summary else []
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
        return text(words, bold=self.design.styled, space=0.7)

    def items(self, items: Iterable[str]) -> list[Text]:
        return [Text([Inline(item)], bullet=self.design.bullet, space=0.2) for item in items]

    def details(self, entry: Entry) -> list[Text]:
        if self.design.bullet or not entry.details:
            return self.items(entry.details)
        stop = "。" if self.spaceless else ". "
        return [text(stop.join(entry.details) + stop.strip(), space=0.2)]

    def groups(self, key: str) -> list[list[Entry]]:
        entries: tuple[Entry, ...] = getattr(self.person, key)
        if self.design.grouped and key == "jobs":
            return [list(group) for _, group in groupby(entries, key=lambda entry: entry.organisation)]
        return [[entry] for entry in entries]

    def group(self, entries: list[Entry], key: str) -> list[Text]:
        arrangement = self.design.education if key == "education" else self.design.jobs
        if self.narrow:
            arrangement = "role / organisation / dates"
        if len(entries) == 1:
            return self.entry(entries[0], arrangement, key)
        employer = self.entry(replace(entries[0], details=()), "organisation place", key)[0]
        roles = "role > dates" if ">" in arrangement else "role / dates"
        lines = [line for entry in entries for line in self.entry(entry, roles, key, space=0.35)]
        return [replace(employer, size=1.08 if self.design.styled else 1.0), *lines]

    def entry(self, entry: Entry, arrangement: str, key: str, space: float = 0.8) -> list[Text]:
        fields = self._fields(entry, arrangement)
        lines = []
        for line in arrangement.split(" / "):
            if line.endswith(":"):
                caption = self.design.words[f"{'education' if key == 'education' else 'job'}_{line[:-1]}"]
                lines.append(self.captioned(caption, Inline(fields[line[:-1]].text)))
                continue
            left, _, right = line.partition(">")
            lines.append(Text(self._joined(left, fields), right=self._joined(right, fields)))
        first, *rest = [line for line in lines if line.plain]
        return [replace(first, space=space), *rest, *self.details(entry)]

    def _fields(self, entry: Entry, arrangement: str) -> dict[str, Inline]:
        design = self.design
        fields = {
            "role": Inline(entry.role or ""),
            "organisation": Inline(entry.organisation),
            "dates": Inline(self.period(entry), tone="muted" if design.styled else "ink"),
            "place": Inline(entry.place, tone="muted" if design.styled else "ink"),
        }
        if design.styled:
            first, second = sorted(("role", "organisation"), key=f"{arrangement} role organisation".index)
            fields[first] = fields[first]._replace(bold=True)
            fields[second] = fields[second]._replace(
                bold=design.emphasis == "bold",
                italic=design.emphasis == "italic",
                tone="accent" if design.emphasis == "accent" else "ink",
            )
        return fields

    def _joined(self, names: str, fields: dict[str, Inline]) -> list[Inline]:
        runs: list[Inline] = []
        between = self.design.separator
        for name in names.split():
            if name == "at":
                between = f" {self.design.words['at']} "
            elif (run := fields[name.strip("()")]).text:
                if name.startswith("("):
                    between, run = " ", run._replace(text=f"({run.text})")
                runs += [Inline(between), run] if runs else [run]
                between = self.design.separator
        return runs

    def skills(self) -> Sequence[Block]:
        names, manner = self.person.skill_names, self.design.skills
        if not names:
            return []
        if manner == "chips":
            return [Chips(names)]
        if manner == "captioned":
            groups = self.person.skills.items()
            return [self.captioned(caption, Inline(self.listed(group)), 0.3) for caption, group in groups]
        if manner == "rated" and not self.narrow:
            levels = self.design.words["skill_levels"].split("/")
            return self.items(f"{name} – {levels[len(name) % len(levels)]}" for name in names)
        if manner == "grid" and not self.narrow:
            each = -(-len(names) // 3)
            cells: list[list[Block]] = [[*self.items(names[i * each : (i + 1) * each])] for i in range(3)]
            return [Table([cells], (1 / 3,) * 3, space=0.2)]
        if manner in ("commas", "separated"):
            between = self.design.separator if self.design.separator.strip() in "|·•" else "; "
            return [text(self.listed(names) if manner == "commas" else between.join(names), space=0.4)]
        return self.items(names)

    def languages(self) -> Sequence[Block]:
        spoken = [self.design.languages.format(*pair) for pair in self.person.languages.items()]
        if spoken and not self.narrow and self.design.skills in ("commas", "separated", "captioned", "chips"):
            return [text(self.listed(spoken), space=0.4)]
        return self.items(spoken)

    def certifications(self) -> Sequence[Block]:
        return self.items(
            self.design.certifications.format(name=item.name, issuer=item.issuer, year=item.date.year)
            for item in self.person.certifications
        )

    def referees(self) -> Sequence[Block]:
        lines = []
        for referee in self.person.referees:
            about = (f"{referee.title}, {referee.employer}", referee.phone, referee.email)
            lines += [self.lead(referee.name), *map(text, about)]
        return lines
