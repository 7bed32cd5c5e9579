import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.redaction import blanked, redact
from tests.support.caps import cpu_capped
from tests.support.credentials import BODY, TOKENS

BEGIN, END = (f"-----{edge} RSA " + "PRIVATE KEY-----" for edge in ("BEGIN", "END"))
WEAK = "hunter" + "22"


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
def test_well_known_formats_go_wherever_they_stand(token):
    assert redact(f"Zoë pasted ({token}), sadly.") == "Zoë pasted ([REDACTED]), sadly."


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("before\n{}\nafter", f"{BEGIN}\n{BODY}\n{BODY}==\n{END}"),
        ("{}\nThe rest was cut off.", f"{BEGIN}\n{BODY}"),
        ("Authorization: Bearer {}", BODY),
        ("Authorization: Basic {}", BODY + "=="),
        ("postgres://app:{}@db.example/shop", "p@ss" + "word"),
        ("redis://:{}@cache.example", WEAK),
        ("DB_PASSWORD={}", "marzipan"),
        ('{{"client_secret": "{}", "id": 3}}', WEAK),
        ("config['SECRET_KEY'] = '{}'", BODY),
        ("passphrase: '{}'", "four plain old words"),
        ("My password is {}.", WEAK),
        ("My password is {}.", "Tr0ub" + "4dor.x9"),
        ("https://api.example/?api_key={}&page=2", BODY),
        ("https://api.example/?token={0}&secret={0}", BODY),
        ("the secret token={}", WEAK),
        ("the secret password is {}", WEAK),
        ("curl -s -u admin:{} https://api.example", WEAK),
        ("mysql -u root -p{} shop", WEAK),
        ("https://files.example/a.pdf?sv=2024&sig={}&se=1", BODY),
        ("Use the API key {} for now", BODY),
    ],
    ids=lambda value: value[:12],
)
def test_a_secret_goes_and_its_setting_stays(template, secret):
    assert redact(template.format(secret)) == template.format("[REDACTED]")


@pytest.mark.parametrize(
    "text",
    [
        "The secret is patience, and the password is stored elsewhere.",
        "The guest wifi password is sunflower22, and the gate password: 73ab91",
        "Password: something that only you know",
        "We use bearer authentication, and the token is 256-bit.",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8 fixed 123e4567-e89b-12d3-a456-426614174000",
        "password = request.form['password']; token = make_token(user1)",
        "connect(user=name, password=given_word, token=None); token: StreamOutputTokenOfText",
        "EXPIRED_TOKEN = 'expired_token'; password=hashed_password",
        "api_key = settings.api_key; secret = ${APP_SECRET}; max_tokens = 100000",
        "postgres://app:${PASSWORD}@db.example and http://localhost:8080/a@b",
        "sk-learn-is-a-nickname-for-a-library, task-1234567890123456789012345",
    ],
)
def test_other_text_is_left_alone(text):
    assert redact(text) == text


PIECES = [*TOKENS[:4], BEGIN, END, BODY, WEAK, "password", "token", " is ", "Bearer ", "://", "&"]


@given(st.lists(st.sampled_from([*PIECES, *"=:@ \n'\"[]é"]) | st.text(max_size=3), max_size=14))
def test_redacting_twice_changes_nothing(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once


@pytest.mark.timeout(60)
@pytest.mark.parametrize("piece", ["token ", "token='", "://a:", BEGIN, "sk-", "eyJ", "pwd=a&"])
def test_repetitive_text_does_not_stall(piece):
    text = piece * (100_000 // len(piece))
    with cpu_capped(5):
        assert len(blanked(text)) == len(text)


@given(st.lists(st.sampled_from([*PIECES, *"=:@ \n'é"]), max_size=10))
def test_blanking_keeps_every_other_character_in_its_place(pieces):
    text = "".join(pieces) + " The end."
    assert len(blanked(text)) == len(text)
    assert not any(f" {token} " in blanked(text) for token in TOKENS)
