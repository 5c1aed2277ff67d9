"""What a notebook shows. It calls `_repr_html_`, and each answer here must be well-formed."""

from xml.etree import ElementTree

from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.results import load_table
from stonefield.search.field import atlas, count, prefixes, search
from stonefield.verify.field import replay, verify

PUBLISHED = load_table("published")


def shown(value):
    """Its paragraphs, and the lines of each of its tables by their caption."""
    root = ElementTree.fromstring(f"<div>{value._repr_html_()}</div>")
    tables = [
        (table.findtext("caption"), [[cell.text for cell in line] for line in table.iter("tr")])
        for table in root.iter("table")
    ]
    return [paragraph.text for paragraph in root.iter("p")], tables


def test_a_verdict_is_its_sentences():
    for instance in Instance(5, 5), Instance(5, 5, 3), GeneralInstance(None, 3, 4, 5, "9*N+9"):
        verdict = verify(PUBLISHED, instance)
        assert shown(verdict) == (str(verdict).splitlines(), [])


def test_a_short_game_shows_every_position():
    said, tables = shown(replay(PUBLISHED, 2, 2, 4))
    assert said == ["N = 2, M = 2, S = 4. Won in 3 moves."] and len(tables) == 4
    assert tables[2] == ("Move 2", [[None, "1", "2"], ["1", "·", "3"], ["2", "·", "1"]])


def test_a_large_game_stays_small_and_says_what_is_left_out():
    halves = Table((0, z // 2, z - z // 2, 0) for z in range(1, 1001))
    game = replay(halves, 300, 300, 1000, 600)
    _, tables = shown(game)
    assert len(tables) == 12 and tables[-1][0].startswith(f"Move {game.moves}")
    for caption, (_, *lines) in tables:
        stones = sum(int(cell) for line in lines for cell in line[1:] if cell != "·")
        assert len(lines) <= 8 and (stones == 1000 or f"without {1000 - stones} of" in caption)


def test_an_atlas_is_a_table():
    _, [(caption, lines)] = shown(atlas(2, 2, jobs=1))
    assert lines == [["N\\M", "1", "2"], ["1", "0", "1"], ["2", "1", "3"]] and "S ≥ 4" in caption


def test_answers_show_their_tables_and_a_requirement_stays_text():
    asked = {"instance": Instance(3, 3, 4, 5, 7), "require": "z=4: right<down", "jobs": 1}
    listed = prefixes(rows=2, **asked)
    for result, tables in (search(**asked), 1), (count(**asked), 0), (listed, len(listed.prefixes)):
        assert shown(result)[0] == [str(result)] and len(shown(result)[1]) == tables
