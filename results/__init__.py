"""The published table, record tables and certificates."""
