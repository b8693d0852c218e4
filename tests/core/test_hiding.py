"""What a quote hides, and what it leaves."""

import pytest

from meetbot.individuals.names import fits, is_misread, is_same
from meetbot.individuals.register import Register
from meetbot.words.words import Words

NAMES = [
    *("DunnartSM", "Cuscus Glider (SQL)", "Bettong (@pade.melon83)", "Cassowary", "Al Das"),
    *("Quokka Numbat (she/her)", "Will Park", "Biology Room 2", "example.ai meeting notes"),
    *("iPad (Zoë Wombat)", "Bilby's iPhone", "Student A", "dingo_possum99", "Lin He", "Mark T"),
    *("Jürgen Großkopf - Health Network", "Łucja O'Galah", "Иван Петров", "Мария", "Νίκος"),
    *(
        "王小明",
        "山田 太郎",
        "김민수",
        "प्रिया शर्मा",
        "أحمد",
        "สมชาย ใจดี",
        "EchidnaKoala",
        "Ella He/Him",
    ),
]
WORDS = Words(hidden_names=frozenset(NAMES))


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("thanks quokka", "thanks [name]"),
        ("QUOKKA NUMBAT's turn", "[name]'s turn"),
        ("Numbat, Quokka", "[name]"),
        ("quokkas slide, quokkaaa", "[name] slide, [name]"),
        ("quokka_numbat, qnumbat, numbatquokka7, thanksQuokka", "[name], [name], [name], [name]"),
        ("ｑｕｏｋｋａ or Quok\u200bka", "[name] or [name]"),  # noqa: RUF001
        ("zoe and ZOË and Zoe\u0308", "[name] and [name] and [name]"),
        ("bilby is on an iPhone", "[name] is on an iPhone"),
        ("juergen grosskopf likes health", "[name] likes health"),
        ("lucja o'galah", "[name]"),
        ("Dingo and Echidna and ella", "[name] and [name] and [name]"),
        ("спасибо Ивану и Марии, ivan", "спасибо [name] и [name], [name]"),
        ("του Νίκου", "του [name]"),
        ("我同意小明的看法 王老师好", "我同意[name]的看法 [name]老师好"),
        ("山田さんと山田太郎です", "[name]さんと[name]です"),
        ("민수가 말했어요", "[name]가 말했어요"),
        ("धन्यवाद प्रिया", "धन्यवाद [name]"),
        ("أنا وأحمد", "أنا [name]"),
        ("ขอบคุณสมชายครับ", "ขอบคุณ[name]ครับ"),
        ("dunnart and pade.melon83 use SQL", "[name] and [name] use SQL"),
        ("good point, cass. I'm Cassowary Taipan", "good point, [name]. I'm [name]"),
        ("Al asked about AI. thanks das", "[name] asked about AI. thanks [name]"),
        ("Student A asked", "[name] asked"),
        ("Will asked. I agree with will", "[name] asked. I agree with [name]"),
        ("thanks will, ask Mark about it", "thanks [name], ask [name] about it"),
        ("will park on will's idea", "[name] on [name]'s idea"),
        ("mark can you share", "[name] can you share"),
        ("lin he, and then He", "[name], and then [name]"),
        ("Quokka will present", "[name] will present"),
        ("Thanks Potoroo, and Dr. Quoll", "Thanks [name], and Dr. [name]"),
        ("@some_one.2 and @Potoroo Quoll see this", "[name] and [name] see this"),
        ("mail q.n+x@example.org.", "mail [address]."),
        ("qn@163.com or qn [at] example.org", "[address] or [address]"),
        ("(https://example.org/in/qn?a=b), example.com/qn", "([link]), [link]"),
        ("+44 20 7946 0000 or (202) 555-0100", "[number] or [number]"),
    ],
)
def test_a_name_or_a_way_to_reach_somebody_is_hidden(text, quoted):
    assert WORDS.redact(text) == quoted


@pytest.mark.parametrize(
    "text",
    [
        "She said AI is in the Notes. Her slide is blank",
        "Will this be in the exam? It will. Thanks, will do",
        "Mark the page: the pass mark is 40, and we park it",
        "Biology is in Room 2, on my iPad. For example, the meeting notes",
        "He said give the student a hint",
        "Hi Everyone, @all meet @5 or @ noon",
        "1234567890 + 2 is and/or Node.js/Deno, on 2027-01-04",
        "我不明白这个问题",
    ],
)
def test_ordinary_words_stay(text):
    assert WORDS.redact(text) == text


@pytest.mark.parametrize(
    "piece", ["a", "a.", "a@", "@a", "+1 ", "王小", "will ", "www.", "a-", "http://."]
)
def test_a_long_line_and_many_names_take_no_time_to_speak_of(piece):
    """A search that is quadratic in either would run into the suite's timeout."""
    words = Words(hidden_names=frozenset([*NAMES, *(f"Guest {n} Quoll" for n in range(500))]))
    assert words.redact(piece * 30_000 + " quoll").endswith("[name]")


def test_a_name_in_brackets_is_the_persons_and_pronouns_are_not():
    assert fits("Quokka Red", "iPad (Quokka Red)")
    assert fits("Quokka", "Wombat Green [Quokka]")
    assert not is_same("iPad (Quokka Red)", "iPad (Wombat Green)")
    assert not fits("Guest", "Wombat Green (Guest)")
    assert is_same("Quokka Red (she/her)", "red, quokka")


@pytest.mark.parametrize("label", ["Quoka Red", "Quokka Rcd", "Qu0kka Red", "Quokka Redl"])
def test_a_misread_letter_makes_no_second_person(label):
    register = Register(from_labels=True)
    register.names({1: "Quokka Red"})
    assert [*register.names({1: label}).values(), *register.names({2: label}).values()] == [
        "Quokka Red"
    ] * 2


def test_names_that_are_a_letter_apart_are_two_people_if_seen_together_or_given_by_the_call():
    both = {1: "Quokka Red", 2: "Quokko Red"}
    assert Register(from_labels=True).names(both) == both
    in_call, gallery = Register(), Register(from_labels=True)
    for register in (in_call, gallery):
        register.names({1: both[1]})
    assert in_call.names({2: both[2]}) == {2: both[2]}
    gallery.names({2: both[2]})
    assert gallery.names(both) == both


@pytest.mark.parametrize(
    "pair", [("Student A", "Student B"), ("Room 12", "Room 13"), ("Tim", "Tom")]
)
def test_a_tag_or_a_short_name_is_not_taken_for_misread(pair):
    assert not is_misread(*pair)
