"""Who proposes: the search engines, and the runner for long jobs."""
