"""Zoom's chat files, in its clients' languages and versions."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meetbot import MeetbotError
from meetbot.words.chat import read_chat
from meetbot.words.files import read_either

# The word before the sender, the word before the receiver, everybody, and the private marker.
LANGUAGES = [
    ("From", "to", "Everyone", "(Direct Message)"),
    ("From", "To", "Meeting Group Chat", " (direct message)"),
    ("From", "to", "All panelists and attendees", "(Privately)"),
    ("De", "a", "Todos", "(En privado)"),
    ("De", "para", "Todos", "(Mensagem direta)"),
    ("De", "à", "Tout le monde", "(Message direct)"),
    ("Von", "an", "Alle", "(Direktnachricht)"),
    ("Da", "a", "Tutti", "(a marker that nobody listed)"),
    ("Van", "aan", "Iedereen", ""),
    ("От", "кому", "Все", "(Личное сообщение)"),
    ("開始", "終了", "皆様", "（ダイレクトメッセージ）"),
    ("開始", "に", "全員", "(プライベート)"),
    ("", "對", "所有人", "(私訊)"),
    ("从", "对", "所有人", ""),
    ("발신자", "수신자", "모두에게", "(DM)"),
]
LAYOUTS = [
    "{t} {opening} {sender} {to} {receiver}:\n\t{text}\n",
    "2027-01-04 {t} {opening} {sender} {to} {receiver}:\n\t{text}\n\t\n",
    "{t} {opening}  {sender}  {to}  {receiver}:\n\t{text}\n",
    "{t} {opening} {sender} {to} {receiver} : {text}\n",
    "{t}\t {opening}  {sender}  {to}  {receiver} : {text}\n",
]
PUBLIC = "10:06:20 From Guest 1 to Everyone:\n\tI am lost\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("chat") / "file.txt"

    def read(text, reader=read_chat):
        path.write_bytes(text.encode())
        return reader(path)

    return read


def public(parsed):
    return [(line.speaker, line.text) for line in parsed.lines if line.text]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("opening", "to", "everybody", "marker"), LANGUAGES)
def test_every_language_gives_its_public_lines_and_all_its_names(
    read, layout, opening, to, everybody, marker
):
    messages = [("Guest 1", everybody, "3:4 or 5?"), ("Guest 2", f"Host{marker}", "secret")]
    kind, parsed = read(
        "".join(
            layout.format(t="10:06:20", opening=opening, sender=a, to=to, receiver=b, text=text)
            for a, b, text in messages
        ),
        read_either,
    )
    assert (kind, public(parsed)) == ("chat", [("Guest 1", "3:4 or 5?")])
    assert parsed.names == {"Guest 1", "Guest 2", "Host"}


@pytest.mark.parametrize("opening", ["From", "De", "Von", "От", "開始", "Frá"])
def test_an_old_client_names_no_receiver_for_a_public_line(read, opening):
    text = (
        f"10:06:20\t {opening}  Guest 1 (she/her) : go to this link:\nhttps://example.org\n"
        f"10:06:30\t {opening}  Guest 2  til  Host(Einka) : secret\nsecret\n"
    )
    assert public(read(text)) == [("Guest 1 (she/her)", "go to this link: https://example.org")]


@pytest.mark.parametrize(
    "private",
    [
        " 10:06:30 From Guest 2 to Host(Direct Message):\n\tsecret",
        "\t10:06:30 From Guest 2 to Host:\n\tsecret",
        "10:06:30 From Group 2 : Guest 2 to Host:\n\tsecret",
        "10:06:30 From Group 2 : Guest 2 to Host : secret",
        "10:06:30\t From Group 2 : Guest 2 to Host(Einka) : secret",
        "10:06:30\t From Group 2 : Guest 2 to Host : secret",
        "10:06:30\t From  Guest 2 to Host(Einka) : secret",
        "Mon 10:06:30\tGuest 2:\tsecret",
        "10:06:30\tFrom Guest 2 to Host:\n\tsecret",
        "10:06:30\tFrom Guest 2 to Host:\tsecret",
        "10:06:30 From Guest 2 to Host : secret From Guest 1 to Everyone : secret",
        "10:06:30 From Guest 2 to Host Alle:\n\tsecret",
        "10:06:30 From Guest 2 to Everyone(Direct Message):\n\tsecret",
        "10:06:30 From Guest 2 to Hosts and panelists:\n\tsecret",
        "10:06:30\t From Guest 2 To All Panelists : secret",
        "10:06:30 Frá Gestur 2 til Host:\n\tsecret",
        "10:06:30 Frá Gestur 2 til Host: secret",
        "10:06:30 From Guest 2\n\tsecret",
        "10:06 From Guest 2 to Host:\n\tsecret",
        "[10:06:30] Guest 2 > Host: secret",
        "Jan 4 10:06:30 From Guest 2 to Host:\n\tsecret",
        "From Guest 2 to Host:\n\tsecret",
        "Guest 2 to Host (Direct Message): secret",
        "\ufeff10:06:30 From Guest 2 to Host:\n\tsecret",
    ],
)
def test_a_header_that_is_not_plainly_public_ends_the_message_above(read, private):
    assert public(read(PUBLIC + private)) == [("Guest 1", "I am lost")]


@pytest.mark.parametrize("first", [PUBLIC, "10:06:20 From Guest 1 to Everyone : I am lost"])
def test_a_header_that_lost_its_row_is_still_one(read, first):
    text = first.rstrip() + "10:06:30 From Guest 2 to Host:\n\tsecret"
    assert public(read(text)) == [("Guest 1", "I am lost")]


@pytest.mark.parametrize("header", ["00:06:20\tHost:\t", "10:06:20 From Host to Everyone:\n\t"])
def test_an_agenda_is_one_message(read, header):
    text = header + "Plan\n10:00 Intro: why\n\t10:30 break\n\t11:00:00 Lunch: soup"
    said = "Plan 10:00 Intro: why 10:30 break 11:00:00 Lunch: soup"
    assert public(read(text)) == [("Host", said)]


@pytest.mark.parametrize(
    ("opening", "name", "text"),
    [("From", "Intro to Bio", "talk to him (TA): now"), ("De", "Invité A Deux", "lien à lire : x")],
)
def test_an_old_public_line_may_hold_the_word_for_to(read, opening, name, text):
    assert public(read(f"10:06:20\t {opening}  {name} : {text}")) == [(name, text)]


def test_what_is_left_out_as_unclear_is_counted(read):
    assert "1 message left out" in read(PUBLIC + "10:06:30 Frá B til C:\n\tsecret").problems[0]


NAMES = st.sampled_from(["Guest 1", "A : B", "Dr: X", "Intro to Bio", "De La X", "Alle", "Y(UK)"])
WORDS = st.sampled_from(["", "to ", "a : ", "to Everyone: ", "\n\t", "(x): ", "12:30 "])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from([language for language in LANGUAGES if language[3]]),
    st.sampled_from(LAYOUTS),
    st.lists(st.tuples(NAMES, st.none() | NAMES, st.lists(WORDS, max_size=3)), min_size=1),
)
def test_no_private_word_comes_out_whatever_the_names(read, language, layout, messages):
    opening, to, everybody, marker = language
    text = "".join(
        layout.format(
            t="10:06:20",
            opening=opening,
            sender=sender,
            to=to,
            receiver=receiver + marker if receiver else everybody,
            text="".join(words) + ("secret" if receiver else "hello"),
        )
        for sender, receiver, words in messages
    )
    try:
        lines = read(text, read_either)[1].lines
    except MeetbotError:
        lines = []
    assert "secret" not in str(lines)


@pytest.mark.parametrize(
    ("gap", "name"),
    [*product(["\t", "    "], ["Guest 1", "De La Cruz", "Intro to Bio"]), (" ", "De La Cruz")],
)
def test_a_cloud_file_is_read_with_tabs_or_spaces(read, gap, name):
    text = f"00:06:20{gap}{name}:{gap}I am lost: help\n"
    assert public(read(text)) == [(name, "I am lost: help")]


@pytest.mark.parametrize(
    "reaction",
    [
        'Reacted to "I am lost" with 👍',
        'Reacted to the second slide is... with "👍"',
        'Reacted to "two\n\trows..." with ❤️',
        'Removed a 👍 reaction from "I am lost"',
        'A réagi à "I am lost" avec 👍',
        'Hat auf "I am lost" mit 👍 reagiert',
        '"I am lost..."に👍でリアクションしました',
        "add 👍",
    ],
)
def test_a_reaction_is_no_message_but_names_its_sender(read, reaction):
    parsed = read(f"{PUBLIC}10:06:30 From Guest 2 to Everyone:\n\t{reaction}\n")
    assert (public(parsed), parsed.names) == ([("Guest 1", "I am lost")], {"Guest 1", "Guest 2"})


@pytest.mark.parametrize("text", ['He wrote "wait..." 😂', "Reacted to it with joy", "me:👍"])
def test_what_only_resembles_a_reaction_is_kept(read, text):
    assert public(read(f"00:06:20\tGuest 1:\t{text}")) == [("Guest 1", text)]


@pytest.mark.parametrize(
    "reply",
    [
        'Replying to "I am lost":\n\tMe too',
        'Replying to "I said "lost" and..."\n\t\n\tMe too',
        'Replying to "I am lost" Me too',
        'Répondre à "I am lost"\n\tMe too',
        '"I am lost..." に返信しています\n\tMe too',
    ],
)
def test_a_reply_loses_the_excerpt_that_it_answers(read, reply):
    parsed = read(f"{PUBLIC}10:06:30 From Guest 2 to Everyone:\n\t{reply}\n")
    assert public(parsed)[1] == ("Guest 2", "Me too")


def test_those_who_reacted_below_a_message_are_names_and_not_words(read):
    parsed = read(PUBLIC + "\tGuest 2, Guest 3:👍🏽\n\tHost:❤️\n")
    assert public(parsed) == [("Guest 1", "I am lost")]
    assert parsed.names == {"Guest 1", "Guest 2", "Guest 3", "Host"}
