"""From a document and a recruiter's question to the passages that state it. `asking` is the way in."""
