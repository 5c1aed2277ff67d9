"""Running a user's program, and leaving none of its processes behind."""
