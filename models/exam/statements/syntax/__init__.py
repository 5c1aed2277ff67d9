"""From words to clauses, by the grammar."""
