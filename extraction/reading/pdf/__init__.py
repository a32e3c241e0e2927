"""PDFs: their glyphs, their words, and which of them a person can see."""
