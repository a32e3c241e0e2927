"""The hiring manager's loop: an invitation, shared applicants, answers, and the email that tells of them."""
