"""What an answer rests on: the verifier's word for a table, a certificate for `impossible`."""
