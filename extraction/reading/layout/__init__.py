"""Reading order for words that have a place on a page, from a PDF or from OCR."""
