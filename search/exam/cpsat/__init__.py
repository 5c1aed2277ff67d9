"""The same questions as CP-SAT models, for a second opinion."""
