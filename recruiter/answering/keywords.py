"""The cell of a column that looks for the very words: a skill, a title, a search."""

from collections.abc import Sequence

from recruiter.answering.cells import NOT_FOUND, CellQuote, Content, unread_remark
from recruiter.models import Finding
from recruiter.search.files import File
from recruiter.search.query import Asked, Query, having
from recruiter.search.quotes import leading_quotes
from recruiter.search.syntax import terms


def finding(query: Query, words: Sequence[str]) -> Finding:
    """`words` are the stored words of each of an applicant's files, empty for one that is not read."""
    if not any(words):
        return Finding.UNREAD
    has = having(words)
    if query.evaluate(has, Asked.SURELY):
        return Finding.FOUND
    if query.evaluate(has, Asked.POSSIBLY):
        return Finding.LOOK
    # It may stand in the file that is not read.
    return Finding.ABSENT if all(words) else Finding.UNREAD


def content(query: Query, files: Sequence[File]) -> Content:
    found = finding(query, [file.words for file in files])
    if found is Finding.UNREAD:
        return Content(found, remark=unread_remark(files))
    if found is Finding.ABSENT:
        # A search with NOT can fail for what the resume does say, and "not found" alone would hide that.
        ruled_out_by = [each for each in leading_quotes(query, files, negated=True) if not each.doubt]
        remark = f"Ruled out by “{ruled_out_by[0].excerpt(0, 0).quote}”" if ruled_out_by else NOT_FOUND
        return Content(found, remark=remark)
    quotes = leading_quotes(query, files)
    if found is Finding.FOUND:
        quotes = [each for each in quotes if not each.doubt]
    else:
        quotes = sorted(quotes + leading_quotes(query, files, negated=True), key=lambda each: not each.doubt)
    unwanted = ", ".join(f"“{term.text}”" for term, negated in terms(query.expression) if negated)
    return Content(found, list(map(CellQuote.of, quotes)), "" if quotes else f"No mention of {unwanted}")
