"""The pupils' page: the files of its site, and the command that writes and serves them."""
