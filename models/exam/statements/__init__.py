"""Reads the Russian statement of an exam task into a game file.

pastes.py parts it from its page. words.py gives each word its senses from vocabulary.toml.
parser.py covers all the words with clauses of grammar.txt. reader.py makes the game of those
clauses, and checks it against them. readings.py does so for every way to take a doubtful place.
"""
