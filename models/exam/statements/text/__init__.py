"""From a pasted text to words with their senses."""
