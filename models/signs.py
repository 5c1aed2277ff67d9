"""The typographic signs that people type or paste, and the ASCII that each stands for."""

DASHES = "−–—‑‒‐－"
TIMES = "×·⋅∗"
AT_LEAST, AT_MOST = "≥⩾", "≤⩽"
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"

SIGNS = {
    **dict.fromkeys(DASHES, "-"),
    **dict.fromkeys(TIMES, "*"),
    **dict.fromkeys(AT_LEAST, ">="),
    **dict.fromkeys(AT_MOST, "<="),
    "≠": "!=",
    "÷": "/",
    "…": "...",
}
