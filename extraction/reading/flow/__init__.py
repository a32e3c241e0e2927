"""Reading order for the formats with no fixed pages: paragraphs, tables and text boxes."""
