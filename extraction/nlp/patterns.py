"""The shapes of addresses, and the marks that part a line."""

import re

from extraction.vocabulary import CJK

BULLETS = "|•·∙⋅▪◦●■◆◇♦✦❖"
EMAIL = re.compile(
    r"(?<![A-Za-z0-9._%+-])[A-Za-zÀ-ÿ0-9._%+-]{1,64}@(?:[A-Za-zÀ-ÿ0-9-]{1,63}\.){1,6}[A-Za-z]{2,24}"
)
# A bare domain needs a usual ending in lower case, or "Node.js" and "ASP.NET" would be links.
LINK = re.compile(
    r"(?<![A-Za-z0-9@./-])(?:(?:https?://|www\.)[!-~]+|(?:[A-Za-z0-9-]{1,63}\.){1,5}"
    r"(?:com|org|net|io|dev|me|co|edu|info|app|ai|example|uk|de|fr|es|it|pt|br|ru|jp|cn|in|ca|au)"
    r"(?![A-Za-z0-9@.]*[A-Za-z0-9@])(?:/[!-~]*)?)(?<![.,;:)|])"
)
# As far as the ward or town: a prefecture, or a Chinese province, and the next unit down.
JAPANESE_ADDRESS = re.compile(
    rf"(?:東京都|北海道|(?:京都|大阪)府|[{CJK}]{{2,3}}[県省])[{CJK}]{{1,5}}?[市区郡]"
)
