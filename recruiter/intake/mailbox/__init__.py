"""Applications that arrive by email. The mailbox is only ever read."""
