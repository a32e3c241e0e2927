"""Masked review, switched on as a recruiter would, and a resume with much to cover."""

import io

from django.contrib.auth.models import User
from PIL import Image
from reportlab.lib.utils import ImageReader

from recruiter.applicants import masking
from recruiter.indexing import masks
from recruiter.models import Stage
from tests.support.pages import HEIGHT, Pages

PHOTO = (230, 0, 200)  # its one colour, which nothing else on the page has
_LINES = """
    !{name}
    {email} | +44 20 7946 0958 | Leeds, United Kingdom
    Date of birth: 14 February 1988
    #Summary
    {name} is a logistics manager who has planned routes with SQL for ten years.
    #Experience
    *Logistics Manager
    {surname} Haulage Ltd
    June 2019 - Present
    Ran the night depot, which customers reached on 020 7946 0958.
    *Transport Planner
    Harlow Freight Ltd
    March 2015 - May 2019
    #Skills
    Excel, SQL, Route planning
"""


def mask(opening, until=Stage.INTERVIEW):
    """It also does the workers' part, so that search finds those who applied before."""
    masking.switch(User.objects.get_or_create(username="mara")[0], opening, until)
    masks.of(list(masks.missing().values_list("pk", flat=True)))


def telling_pdf(name="Zenobia Quillfeather", email="zq@postbox.example"):
    """With a photo, and the name in the heading, a sentence, an employer and hidden text."""
    pages = Pages(invariant=True).column(
        50, 50, _LINES.format(name=name, surname=name.split()[-1], email=email)
    )
    pages.canvas.drawImage(ImageReader(Image.new("RGB", (90, 110), PHOTO)), 460, HEIGHT - 130, 80, 100)
    return pages.text(50, 600, f"Hire {name}", color=(1, 1, 1)).pdf()


def has_photo(picture):
    colours = Image.open(io.BytesIO(picture)).convert("RGB").reduce(8).getcolors(2**24)
    return any(max(abs(a - b) for a, b in zip(colour, PHOTO, strict=True)) < 40 for _, colour in colours)


def has_print(picture, box):
    """Whether the middle of a fact's box has both ink and paper."""
    image = Image.open(io.BytesIO(picture)).convert("L")
    x0, x1 = box.x0 * image.width, box.x1 * image.width
    top, bottom = box.top * image.height, box.bottom * image.height
    darkest, lightest = image.crop((x0 + 3, top + 3, x1 - 3, bottom - 3)).getextrema()
    return lightest - darkest > 60
