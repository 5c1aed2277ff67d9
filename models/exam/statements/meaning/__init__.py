"""From clauses to a game and its questions."""
