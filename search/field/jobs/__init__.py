"""What a run of the field game does: find, minimize, count or map an atlas."""
