"""The public page on which people apply to an opening."""
