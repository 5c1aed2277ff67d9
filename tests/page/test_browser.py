"""The real page in Chromium, as pupils and teachers use it, on a phone and on a laptop.

Pyodide is slow to start, so the tests share one page.
"""

import re
import runpy
from pathlib import Path

import pytest

from stonefield.cli.exam.page.app.actions import EXAMPLE

pytestmark = pytest.mark.slow
hosting = runpy.run_path(str(Path(__file__).with_name("hosting.py")))
browser, site, PACKAGE = hosting["browser"], hosting["site"], hosting["PACKAGE"]
host, serving, settle = hosting["host"], hosting["serving"], hosting["settle"]

SIZES = {"phone": {"width": 360, "height": 640}, "laptop": {"width": 1366, "height": 768}}
MARKUP = "<img src=x onerror=alert(1)>"
# As in Chrome 109. The page's CSS uses no `:has()`, which Firefox 115 lacks.
NO_SUBMITTER = "window.FormData = class extends FormData { constructor(form) { super(form) } }"
LONG = "начало: 5, S\nходы: +1, *2\nконец: сумма >= 1400\nвопрос: количество:П"
TRIPLING = (
    "Петя и Ваня играют в игру с кучей камней. Первым ходит Петя. За ход можно добавить в кучу "
    "один или четыре камня или увеличить количество камней в куче в три раза. Игра кончается, "
    "когда в куче не менее 67 камней. Вначале в куче S камней, 1 ≤ S ≤ 66. {}\n"
    "Задание 19. Найдите наименьшее значение S, при котором Петя не может выиграть за один ход, но "
    "при любом ходе Пети Ваня может выиграть своим первым ходом.\n"
) + EXAMPLE[EXAMPLE.index("Задание 20") :]
UNKNOWN = "По средам кучу возводят в квадрат."


@pytest.fixture(scope="module")
def opened(browser, site, stored_link):
    """The page in a subfolder of its host, and what it showed first when a link opened it."""
    with serving(host(site.parent)) as address, browser.new_context() as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(50_000)
        context.add_init_script(NO_SUBMITTER)
        page, faults, requests = context.new_page(), [], []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        context.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}{site.name}/#{stored_link}")
        loading = page.inner_text("body")
        settle(page)
        yield page, loading, page.inner_text("#view")
        assert faults == []
        assert [url for url in requests if not re.match("(blob:)?http://127.0.0.1:", url)] == []


@pytest.fixture
def phone(opened):
    page = opened[0]
    page.set_viewport_size(SIZES["phone"])
    page.get_by_role("radio", name="Задача").check()
    return page


@pytest.fixture(params=SIZES)
def page(phone, request):
    phone.set_viewport_size(SIZES[request.param])
    return phone


def press(page, name):
    """Every view must fit the screen's width."""
    page.get_by_role("button", name=name).first.click()
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def write(page, source, text):
    page.locator(f"[name=source][value={source}]").check()
    page.locator(f"textarea[name={source}]").fill(text)


def solve(page, text, source="statement", button="Узнать ответы"):
    write(page, source, text)
    press(page, button)


def fill_form(page, **fields):
    page.locator("[name=source][value=form]").check()
    for name, value in fields.items():
        field = page.locator(f"#task [name={name}]")
        is_a_list = name.startswith(("end", "pick", "class"))
        field.select_option(value) if is_a_list else field.fill(value)


def typed(page, *names):
    return [page.input_value(f"#task [name={name}]") for name in names]


def mark(page, task, answer):
    page.get_by_label(f"Ваш ответ: Задание {task}").fill(answer)
    page.keyboard.press("Enter")
    settle(page)
    return text(page, ".verdict:has(:focus)")


def play(page, start, side):
    press(page, "Игра")
    page.locator(".starts input").fill(start)
    press(page, f"Играть за {side}")


def text(page, selector="#view"):
    return " ".join(page.inner_text(selector).split())


def in_view(page, selector):
    """Whether there are such elements, and two corners of each can be seen."""
    shows = """x => {
        const { left, right, top, bottom } = x.getBoundingClientRect();
        const points = [[left + 4, top + 4], [right - 4, bottom - 4]];
        return points.every(point => x.contains(document.elementFromPoint(...point)));
    }"""
    found = [element.evaluate(shows) for element in page.locator(selector).all()]
    return bool(found) and all(found)


def answers(page):
    return page.locator(".tiles dd").all_inner_texts()


def test_the_form_shows_while_the_page_loads_and_then_the_link_opens(opened):
    _, loading, view = opened
    assert "Узнать ответы" in loading and "Загружаю решатель" in loading
    assert "Решающую ошибку вы сделали первым ходом" in view


def test_a_pupil_goes_through_every_view(page):
    write(page, "statement", EXAMPLE)
    press(page, "Узнать ответы")
    assert answers(page) == ["10", "17 19", "16"]

    press(page, "Почему так?")
    assert page.locator(".grid .marked").count() == 4 and page.locator(".tree").count() >= 3

    press(page, "Проверка")
    page.get_by_label("Ваш ответ: Задание 19").fill("11")
    press(page, re.compile("^Проверить$"))
    assert "S = 11 подходит, но есть меньшее подходящее значение" in page.inner_text(".verdict")

    press(page, "Игра")
    press(page, "Взять S из ответа")
    press(page, "Играть за Петю")
    press(page, "(5, 34)")
    assert "К победе вёл ход 5\xa0×\xa02" in page.inner_text("#view")
    press(page, "Вернуться к этому ходу")
    assert page.locator(".heap b").all_inner_texts() == ["5", "17"]

    press(page, "Исправить")
    assert page.get_by_role("textbox", name="Ходы").input_value() == "+1, *2"
    page.get_by_label("Число, при котором игра кончается").fill("47")
    press(page, "Узнать ответы")
    assert answers(page)[0] == "11"

    page.get_by_role("radio", name="Варианты").check()
    page.get_by_role("textbox", name="Вариантов").fill("2")
    press(page, "Составить")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    page.emulate_media(media="screen")
    assert printed.startswith("Вариант 1") and "Ответы (для учителя)" in printed
    assert "Задача" not in printed and "Распечатать" not in printed


def test_the_keyboard_is_enough(page):
    def use(name, key="Enter"):
        """Tab on to the control with this text or label."""
        label = "(x = document.activeElement).ariaLabel ?? (x.labels?.[0] ?? x).innerText"
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate(label).strip().startswith(name):
                page.keyboard.press(key)
                return settle(page)
        pytest.fail(f"Tab does not reach {name}")

    write(page, "game", "")
    page.get_by_role("radio", name="Задача").focus()
    use("Запись", "ArrowRight")
    use("Вставьте условие", "Control+a")
    page.keyboard.insert_text(EXAMPLE)
    use("Проверить себя")
    use("Ваш ответ: Задание 20", "1")
    page.keyboard.type("7 19\n")
    settle(page)
    assert page.inner_text(":focus").startswith("Верно!")
    page.focus("#tab-check")
    use("Игра", "Space")
    use("1 ≤ S", "1")
    page.keyboard.type("7")
    use("Играть за Ваню")
    use("10")
    assert "Вы проиграли" in page.inner_text(":focus")


def test_markup_stays_text_and_a_shared_link_restores_the_view(page):
    write(page, "game", f"начало: S\nходы: +1, *2\nконец: a>=29\n[{MARKUP}]\nвопрос: мин:В2")
    press(page, "Проверить себя")
    press(page, "Поделиться")
    page.get_by_role("button", name="Ссылка скопирована").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    write(page, "game", MARKUP)
    press(page, "Узнать ответы")
    assert MARKUP in page.inner_text("#fault") and page.locator("main img, #view").count() == 0
    page.goto(link)
    assert page.inner_text(".question h3") == MARKUP and page.locator("main img").count() == 0
    assert page.locator("#fault").count() == 0 and MARKUP in page.input_value("#game")


def test_a_refused_statement_is_finished_in_a_form_that_holds_only_what_was_read(page):
    solve(page, EXAMPLE)
    press(page, "Исправить")
    solve(page, TRIPLING.format(UNKNOWN).partition("Задание 21")[0])
    assert answers(page) == [] and in_view(page, "#fault button")
    press(page, "Задать игру")
    assert typed(page, "start", "moves", "threshold") == ["S", "+1, +4, *3", "67"]
    assert typed(page, "class19", "pick21", "class21") == ["L1", "", ""]
    assert UNKNOWN in text(page, "#gaps") and in_view(page, "#gaps output")
    press(page, "Узнать ответы")
    assert answers(page) == [] and "Это учтено в форме" in text(page, "#fault")
    page.get_by_label("Это учтено в форме").check()
    press(page, "Узнать ответы")
    assert answers(page) == ["22", "18 21"]


def test_the_questions_after_a_refused_clause_are_kept(page):
    solve(page, TRIPLING.format("Утраивать по-честному: лишь когда куча делится пополам."))
    press(page, "Задать игру")
    fill_form(page, moves="+1, +4, *3 если чётно(куча)")
    page.get_by_label("Это учтено в форме").check()
    press(page, "Узнать ответы")
    assert answers(page) == ["59", "55 57", "51"]


def test_the_example_gives_back_what_was_typed(page):
    solve(page, statement := TRIPLING.format(UNKNOWN))
    press(page, "Задать игру")
    fill_form(page, moves="+1, +7")
    press(page, "Показать на примере")
    assert typed(page, "statement", "moves") == [EXAMPLE, "+1, +7"]
    press(page, "Вернуть то, что было набрано")
    assert typed(page, "statement", "moves") == [statement, "+1, +7"]
    assert page.is_visible("#stale")


def test_answers_are_marked_while_the_task_is_not_theirs(page):
    solve(page, EXAMPLE)
    press(page, "Исправить")
    assert not page.is_visible("#stale")
    fill_form(page, threshold="47")
    assert "относится к прежнему" in text(page, "#stale") and page.is_visible("#stale")
    fill_form(page, threshold="45")
    assert not page.is_visible("#stale")


def test_the_form_refuses_an_end_out_of_reach_and_uses_any_letter(page):
    solve(page, TRIPLING.format(""))
    press(page, "Исправить")
    fill_form(page, high="", moves="-3, -5, /4", end="sum>=", threshold="30")
    press(page, "Узнать ответы")
    assert answers(page) == [] and "никогда не наступит" in text(page, "#fault")
    fill_form(page, end="sum<=")
    press(page, "Узнать ответы")
    assert answers(page) == ["124", "127 128", "132"]
    fill_form(page, start="5, K", low="18", high="30", moves="+1, *2", end="sum>=", threshold="45")
    fill_form(page, class19="BAD")
    press(page, "Узнать ответы")
    assert answers(page) == ["18", "19", "18"]


def test_swapped_names_are_credited_with_their_own_wins(page):
    swapped = {"Пет": "Ван", "Ван": "Пет"}
    solve(page, re.sub("Пет|Ван", lambda name: swapped[name[0]], EXAMPLE))
    press(page, "Разбор")
    assert "Стратегия Вани при S = 17" in text(page) and "Стратегия Пети при S = 16" in text(page)
    press(page, "Проверка")
    assert "S = 20 не подходит: Ваня выигрывает первым ходом" in mark(page, 20, "17 20")


def test_a_double_tap_is_one_move(page):
    solve(page, "начало: S\nходы: +1, +2\nконец: сумма >= 40", "game")
    play(page, "1", "Петю")
    button = page.locator(".choices button").first
    button.hover()
    box = button.bounding_box()
    # The second tap comes just after the reply, when the next move's button is under the finger.
    page.evaluate(
        """([x, y]) => new MutationObserver((_, watcher) => {
            watcher.disconnect();
            document.elementFromPoint(x, y).click();
        }).observe(document.getElementById("view"), { childList: true })""",
        [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2],
    )
    button.dblclick()
    settle(page)
    assert page.locator(".record li").count() == 2


def test_the_answer_is_given_only_on_request_and_marks_outlive_a_tab(page):
    solve(page, EXAMPLE, button="Проверить себя")
    said = mark(page, 20, "19 17")
    assert said.startswith("Почти верно") and not re.search(r"\d", said)
    page.get_by_label("Ваш ответ: Задание 21").fill("3")
    press(page, "Игра")
    page.locator(".starts input").clear()
    assert not re.search(r"\b(10|16|17)\b", page.inner_html("#view"))
    press(page, "Проверка")
    boxes = page.locator("[name=answer]").all()
    assert [box.input_value() for box in boxes[1:]] == ["19 17", "3"] and said in text(page)


def test_a_near_miss_gets_its_reason_before_any_table(page):
    game = "начало: S\nходы: +1, *2\nконец: сумма >= 129\nвопрос: мин2:В2"
    solve(page, game, "game", "Проверить себя")
    said = mark(page, 20, "32 61")
    assert said.startswith("Неверно. S = 61 не подходит: при правильной игре Вани Петя выигрывает")
    assert "только своим третьим ходом" in said
    assert in_view(page, ".verdict .reason") and "В3 тот, кто ходит" in said


@pytest.mark.parametrize(
    ("rules", "start", "move", "named"),
    [
        ("+2, *3\nпобеда если: a <= 112", "40", "120", "только если после него в куче не более"),
        ("+10, *2\nподдавки: да", "40", "80", "но игрок, сделавший последний ход, проигрывает"),
        ("+1, +2, *2\nбез повтора: соперник", "10", "11", "Сейчас Пете нельзя"),
    ],
    ids=["window", "misere", "ban"],
)
def test_the_board_names_the_rule_that_decides(page, rules, start, move, named):
    solve(page, f"начало: S\nконец: a >= 45\nходы: {rules}", "game")
    play(page, start, "Петю")
    press(page, f"→ {move}")
    assert named in text(page) and "В0" not in text(page)


def test_the_answers_come_first_and_what_is_cut_says_so(page):
    solve(page, EXAMPLE)
    assert in_view(page, ".tiles dd")
    press(page, "Почему так?")
    assert in_view(page, ".answers dd")
    page.locator(".grid .marked").first.evaluate("x => x.scrollIntoView({ block: 'center' })")
    assert in_view(page, ".grid .marked")
    size = page.locator(".grid small").first.evaluate("x => getComputedStyle(x).fontSize")
    assert float(size.removesuffix("px")) >= 9
    signs = page.locator(".wide").evaluate_all(
        """all => all.map(x =>
            [x.scrollWidth > x.clientWidth + 1, getComputedStyle(x, "::before").content])"""
    )
    assert all(is_cut == ("листайте" in sign) for is_cut, sign in signs)
    assert page.viewport_size == SIZES["laptop"] or any(is_cut for is_cut, _ in signs)


def test_no_number_on_a_button_is_broken(phone):
    solve(phone, EXAMPLE)
    play(phone, "17", "Петю")
    lines = """x => {
        const range = new Range();
        range.selectNodeContents(x);
        range.setStart(x.firstChild, x.textContent.indexOf("("));
        return range.getClientRects().length;
    }"""
    assert [x.evaluate(lines) for x in phone.locator(".choices button").all()] == [1] * 4


def test_a_long_answer_is_folded(page):
    solve(page, "начало: S\nходы: -1, -2\nконец: сумма <= 0\nвопрос: все:В", "game")
    assert in_view(page, ".tiles summary") and in_view(page, ".tiles + .notice")


def test_a_rendered_variant_is_pasted_back(page):
    page.get_by_role("radio", name="Варианты").check()
    page.get_by_label("Тип игры").select_option("mixed")
    page.get_by_role("textbox", name="Вариантов").fill("3")
    press(page, "Составить")
    variants = page.locator(".variant").all_inner_texts()
    key = page.locator(".key-sheet td").all_inner_texts()
    page.get_by_role("radio", name="Задача").check()
    found = []
    for variant in variants:
        assert "Ответ 19:" in variant and "Работа № 1, тип 4, уровень 2" in variant
        solve(page, variant)
        found += answers(page)
    assert found == key and len(key) == 9


@pytest.mark.parametrize("padding", ["=", "%3D"])
def test_a_link_of_format_1_opens_however_its_padding_came(phone, stored_link, padding):
    solve(phone, EXAMPLE)
    assert "=" not in phone.url and stored_link.endswith("=")
    phone.goto(f"{phone.url.partition('#')[0]}#{stored_link.replace('=', padding)}")
    phone.get_by_text("Решающую ошибку вы сделали первым ходом").wait_for()


# Each of the rest starts Pyodide again.


def test_nothing_typed_is_lost_to_a_reload(phone):
    page = phone
    page.get_by_role("radio", name="Варианты").check()
    page.get_by_label("Номер работы").fill("77")
    page.get_by_role("radio", name="Задача").check()
    solve(page, statement := TRIPLING.format(UNKNOWN))
    press(page, "Задать игру")
    fill_form(page, moves="+1, +7")
    page.reload()
    assert typed(page, "statement", "moves") == [statement, "+1, +7"]
    assert UNKNOWN in text(page, "#gaps") and page.is_visible("#gaps")
    assert page.input_value("[name=seed]") == "77"

    solve(page, EXAMPLE, button="Проверить себя")
    said = mark(page, 19, "11")
    write(page, "statement", statement)
    page.reload()
    settle(page)
    assert said in text(page) and page.input_value("[name=answer]") == "11"
    assert typed(page, "statement") == [statement] and page.is_visible("#stale")


def test_a_new_submit_replaces_the_search(phone):
    write(phone, "game", LONG)
    phone.get_by_role("button", name="Узнать ответы").click()
    phone.get_by_text("Считаю").wait_for()
    solve(phone, LONG.replace("1400", "45").replace("количество:П", "мин:П2"), "game")
    assert answers(phone) == ["16"] and not phone.is_visible("#stale")


def test_a_long_search_is_cancelled_and_pyodide_loads_again_from_another_origin(phone):
    page = phone
    write(page, "game", LONG)
    page.get_by_role("button", name="Узнать ответы").click()
    page.get_by_text("Считаю").wait_for()
    write(page, "statement", EXAMPLE)  # the page still answers
    with serving(host(PACKAGE)) as address:
        page.evaluate("address => { document.body.dataset.pyodide = address }", address)
        page.get_by_role("button", name="Отменить").click()
        assert "Загружаю" in page.inner_text("#status") and answers(page) == []
        press(page, "Узнать ответы")
    assert answers(page) == ["10", "17 19", "16"]
