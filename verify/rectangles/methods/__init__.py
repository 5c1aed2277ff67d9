"""The four ways to count good rectangles."""
