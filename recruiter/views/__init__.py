"""The recruiters' pages."""
