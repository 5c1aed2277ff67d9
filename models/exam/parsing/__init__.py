"""The syntax of exam rules, which flags and game files share."""
