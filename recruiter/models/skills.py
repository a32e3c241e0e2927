"""The installation's changes to the skill vocabulary."""

from django.db import models

from extraction import skills
from extraction.skill_files import LONGEST_SPELLING


class Skill(models.Model):
    class Origin(models.TextChoices):
        # A copy, there only to be listed and edited. The package's own file is what is read.
        BUILT_IN = "built-in", "Built in"
        ADMIN = "admin", "Added or edited here"
        IMPORTED = "imported", "Imported"

    name = models.CharField(max_length=LONGEST_SPELLING)
    key = models.TextField(unique=True, editable=False)
    # The key of the built-in skill that this one replaces under another name.
    renames = models.TextField(blank=True, editable=False, db_default="")
    exact = models.BooleanField(
        "also an ordinary word",
        default=False,
        help_text="Like Go or Chef. It then counts in prose only with exactly this spelling.",
    )
    aliases = models.TextField(
        blank=True,
        help_text=f"One on each line. Put {skills.EXACT} before one that is also an ordinary word. "
        f"One after {skills.RELATED} may mean something else, and is not used.",
    )
    in_use = models.BooleanField(default=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.ADMIN, editable=False)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, skill: skills.Skill, origin: "Skill.Origin") -> "Skill":
        return cls(
            name=skill.name,
            key=skills.skill_key(skill.name),
            exact=skill.spellings[0] != skill.name,
            aliases="\n".join(skill.spellings[1:]),
            origin=origin,
        )

    @property
    def spellings(self) -> tuple[str, ...]:
        aliases = (line.strip() for line in self.aliases.splitlines())
        return skills.EXACT * self.exact + self.name, *(
            alias for alias in aliases if alias.strip(skills.EXACT)
        )
