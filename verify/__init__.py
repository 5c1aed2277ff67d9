"""Who is right: verifiers, the plain checker and cross-checks."""
