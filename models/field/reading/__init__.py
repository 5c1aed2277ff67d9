"""Reading tables and rules as people save them."""
