from .audit import recheck as recheck
from .claims import reproduce as reproduce
from .formula import formula_bounds as formula_bounds
from .shipped import Claim as Claim
from .shipped import load_table as load_table
