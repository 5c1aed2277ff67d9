"""The best table by its lines, its longest game or its total."""
