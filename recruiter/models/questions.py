"""What is kept to answer columns in plain words."""

from django.db import models
from django.utils import timezone

from recruiter.models.jobs import Leased
from recruiter.models.openings import Opening
from recruiter.models.resumes import Resume


class Passages(models.Model):
    """A resume cut into sentences and list items, with the encoder's vectors once they are made."""

    resume = models.OneToOneField(Resume, models.CASCADE, primary_key=True, related_name="passages")
    version = models.CharField(max_length=60)  # of the code that cut them
    revision = models.PositiveIntegerField()  # of the resume
    record = models.TextField()
    vectors = models.BinaryField(null=True)

    def __str__(self) -> str:
        return f"Passages of resume {self.pk}"


class IndexJob(Leased):
    """Bringing a resume's words, passages and vectors up to date. It waits until no file is being read."""

    resume = models.OneToOneField(Resume, models.CASCADE, related_name="+")
    wanted = models.BooleanField(default=False)  # a column waits for it

    class Meta:
        ordering = ["-wanted", "id"]
        indexes = [models.Index(fields=["-wanted", "id"], name="index_job_order")]

    def __str__(self) -> str:
        return f"Indexing of resume {self.resume_id}"


class QuestionJob(Leased):
    """One model run over one resume, with all of an opening's questions that it has not answered."""

    resume = models.ForeignKey(Resume, models.CASCADE, related_name="+", db_index=False)
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="+")
    run = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["resume", "opening", "run"], name="one_question_job")]

    def __str__(self) -> str:
        return f"Questions {self.pk} on resume {self.resume_id}"


class ModelAnswer(models.Model):
    """The passages that one model run pointed at for one question. Any opening that asks the same uses it."""

    resume = models.ForeignKey(Resume, models.CASCADE, related_name="model_answers", db_index=False)
    key = models.CharField(max_length=64)  # a hash of the passages, the question, the model, run and prompt
    question = models.TextField()
    server = models.TextField()
    model = models.TextField()
    failure = models.TextField(blank=True)
    record = models.JSONField()
    finished_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["resume", "key"], name="one_model_answer")]

    def __str__(self) -> str:
        return f"Model answer {self.pk}"


class Credential(models.Model):
    """A degree, licence or certificate. Rows that nobody edited are copies, there only to be listed."""

    name = models.CharField(max_length=200)
    aliases = models.TextField(
        blank=True,
        help_text="One on each line. Put ? before one that counts only where a degree or certificate is "
        "expected, as MA does.",
    )
    families = models.TextField(
        blank=True,
        help_text="One on each line. A column that asks for a family, such as “food safety certificate”, "
        "finds every credential in it.",
    )
    in_use = models.BooleanField(default=True)
    built_in = models.TextField(blank=True, editable=False)  # which of the package's it stands for
    changed_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class QuestionSwitch(models.Model):
    """No question goes to the model while a row of this table exists."""

    since = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "questions"

    def __str__(self) -> str:
        return "Questions are kept from the model"
