"""Pictures and scanned pages, read by OCR."""
