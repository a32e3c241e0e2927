"""Rows shaped for templates. The recruiters' pages and the admin share these."""
