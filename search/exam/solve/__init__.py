"""Who wins from one position, and how."""
