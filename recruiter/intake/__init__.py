"""How files get in: unpacking what was sent, storing it, and the ledger of what became of each."""
