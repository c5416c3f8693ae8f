import json
import random
import string
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.home import call, shell, user
from reflection.privacy.redact import MASK, Redactor
from tests.detect.reading import incidents, scanned
from tests.privacy import forms

redact = Redactor()
SECRET_FORMS, LOOKALIKES = forms.read(Path(__file__).with_name("forms.txt"))


def invented(length, alphabet=string.ascii_letters + string.digits, seed=1):
    return "".join(random.Random(seed).choices(alphabet, k=length))


KEY, HEX, PASSWORD = invented(24), invented(32, "0123456789abcdef"), "tulip42"
SHAPED = [
    *(prefix + KEY for prefix in ("sk-", "sk-ant-api03-", "ghp_", "github_pat_", "xoxb-", "glpat-", "hf_", "tvly-")),
    "AKIA" + invented(16, string.ascii_uppercase),
    "AIza" + invented(35),
    f"{HEX}.{invented(16)}",
    f"1234567890:{invented(35)}",
    f"eyJ{KEY}.{KEY}.{KEY}",
    invented(43),
    f"{invented(13)}/{invented(7, seed=2)}/{invented(18, seed=3)}",
]
PASSWORD_PLACES = [
    "postgres://app:{}@db:5432/shop",
    "redis://:{}@cache",
    "DB_PASSWORD={}",
    "export SMTP_PASS='{}'",
    "  password: {}",
    '{{"password": "{}", "user": "a"}}',
    '"{{\\"passwd\\": \\"{}\\"}}"',
    "Server=db;Pwd={};",
    "<password>{}</password>",
    "**Password:** {}",
    "mysql -u root -p{} shop",
    "sshpass -p {} ssh a@b",
    "curl -u admin:{} https://a.example",
    "docker login -u a -p {}",
    "redis-cli -h db -a {} ping",
    "tool --password {}",
    "echo '{}' | sudo -S ls",
    "CREATE USER a IDENTIFIED BY '{}';",
    "ALTER USER a WITH PASSWORD '{}';",
    "My password is {}.",
    "The password for the staging database is {}, thanks",
    "I changed the password to `{}`",
    "密码是{}，别外传",
    "数据库密码：{}",
    "密码改成了 {}",
    "口令为“{}”",
]
KEY_PLACES = [
    "OPENAI_API_KEY={}",
    "api_key: {}",
    '{{"access_token":"{}"}}',
    "X-Api-Key: {}",
    "Authorization: Bearer {}",
    '{{"Authorization": "Basic {}"}}',
    "Cookie: sid={}; theme=dark",
    "https://qyapi.example/send?key={}&debug=1",
    "https://a.example/?a=1&corpsecret={}",
    "https://open.feishu.cn/open-apis/bot/v2/hook/{}",
    "cli --token {}",
    "Use the key {} for now",
    "我的密钥是{}",
    "token 是 {}。",
    "授权码{}",
]
ORDINARY = [
    "Follow the user authorization rules.",
    "The password is required, and the token is stored in the vault.",
    "Enter your password to continue.",
    "password: str",
    "export API_KEY=$OPENAI_API_KEY",
    "Authorization: Bearer ${TOKEN}",
    "api_key: YOUR_API_KEY",
    "client = Client(api_key=api_key, password=os.environ['PW'])",
    "password=<your password>",
    "max_tokens: 4096",
    '{"partitionKey": "user_123", "cache_key": "page_2024"}',
    'KEY="${SHOP_API_KEY:-$FALLBACK}"',
    "KeyError: 'user_id'",
    "sudo: a password is required",
    "PWD=/home/dev/project",
    "docker run -u 1000:1000 -p 8080:80 app",
    "mysql -u root -p shop",
    "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
    "session 69db2047-0305-4508-8e56-a8ab50ef12ec",
    "/home/dev/Projects/MyApp2024/src/Components/UserProfile/Avatar3",
    "pip install scikit-learn sk-learn-extra-helpers",
    "https://a.example:8443/search?q=keys&page=2",
    "请输入密码，密码错误时会锁定",
]


@pytest.mark.parametrize("secret", SHAPED)
def test_a_key_is_known_by_its_shape(secret):
    assert redact(f"failed with {secret} again") == f"failed with {MASK} again"


@pytest.mark.parametrize("password", [PASSWORD, "123456", "sunshine", "$ecret,P4ss!x"])
@pytest.mark.parametrize("place", PASSWORD_PLACES)
def test_a_password_is_known_by_its_place(place, password):
    assert redact(place.format(password)) == place.format(MASK)


@pytest.mark.parametrize("key", [KEY, HEX])
@pytest.mark.parametrize("place", KEY_PLACES)
def test_a_key_is_known_by_its_place(place, key):
    hidden = redact(place.format(key))
    assert MASK in hidden and key[:6] not in hidden and key[-6:] not in hidden


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("账号 admin 密码 123456", "123456"),
        ("login admin password hunter2", "hunter2"),
        ("password=darling", "darling"),
        ('the passphrase is "correct horse battery"', "horse"),
        ("client_secret: opensesame", "opensesame"),
        ("token password=tulip42", "tulip42"),
        ("İİİİİİİİ password=tulip42", "tulip42"),
        (f"https://api.telegram.org/bot1234567890:{HEX}/getMe", HEX),
        ("token=" + "a1" * 600, "a1"),
    ],
)
def test_less_usual_forms_are_hidden_too(text, secret):
    assert secret not in redact(text)


@pytest.mark.parametrize("ending", ["\n-----END OPENSSH PRIVATE KEY-----\nnext", ""])
def test_a_private_key_is_hidden_even_without_its_end(ending):
    opening = "-----BEGIN OPENSSH PRIVATE KEY-----\n"
    assert redact(f"{opening}{KEY}\nabc={ending}") == opening + MASK + ending


@pytest.mark.parametrize("form", SECRET_FORMS)
def test_a_secret_is_hidden_in_commands_code_and_chat(form):
    assert [text for text, secret in forms.filled(form) if forms.shows(redact(text), secret)] == []


@pytest.mark.parametrize("text", ORDINARY + LOOKALIKES)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_a_known_value_is_hidden_in_a_url_in_json_and_when_cut_short():
    secret = 'blue "heron" at dawn/7'
    text = f"{secret} blue%20%22heron%22%20at%20dawn%2F7 {json.dumps(secret)} {secret[:15]}..."
    assert Redactor([secret])(text) == f'{MASK} {MASK} "{MASK}" {MASK}...'


@given(st.text(string.printable), st.text(string.ascii_letters + "09!#/+", min_size=12), st.text(string.printable))
def test_a_known_value_never_survives(before, secret, after):
    assert secret not in Redactor([secret])(before + secret + after)


@given(st.integers(0, 900), st.integers(1, 300), st.sampled_from(PASSWORD_PLACES + KEY_PLACES), st.sampled_from(" \0"))
def test_no_cut_leaves_a_part_of_a_secret(padding, limit, place, filler):
    brief = redact.brief(filler * padding + place.format(KEY) + " end" * 200, limit)
    assert len(brief) <= limit and KEY[:3] not in brief


@given(st.text("a \n\r\0\x1b[m\ud800\udfff\u202e字"))
def test_a_brief_is_always_safe_to_print_and_store(text):
    brief = redact.brief(f"\x1b[2J\0\ud800{text}", 50)
    assert brief.encode(errors="replace").decode() == brief
    assert "\x1b" not in brief and "\0" not in brief


@given(st.lists(st.sampled_from(PASSWORD_PLACES + KEY_PLACES + ["{}"]), max_size=4))
def test_redacting_twice_changes_nothing(places):
    once = redact("\n".join(place.format("sk-" + KEY) for place in places))
    assert redact(once) == once


def test_each_of_very_many_secrets_in_one_session_is_hidden():
    heard = redact.having_heard(f"The password is tulip{number}x!" for number in range(10_000))
    assert {heard(f"tulip{number}x!: not found") for number in range(0, 10_000, 99)} == {f"{MASK}: not found"}


@pytest.mark.parametrize(
    "given",
    [("browser_type", {"ref": "@e5", "text": PASSWORD}), ("terminal", {"command": f"redis-cli -a {PASSWORD} ping"})],
)
def test_a_secret_given_to_a_tool_is_hidden_when_a_result_echoes_it(given):
    assert redact.having_heard([], [given])(f"{PASSWORD} was refused") == f"{MASK} was refused"
    assert PASSWORD in redact(f"{PASSWORD} was refused")


@pytest.mark.parametrize(
    "command",
    [
        *("PWD=tulipan", "password=tulipan", "passphrase=tulipan", "DB_PASS=tulipan", "sshpass -p tulipan ssh h"),
        *("密码：tulipan", "密碼：tulipan", "口令：tulipan", "mysql -ptulipan", "mariadb -ptulipan"),
        "s.login('me', 'tulipan')",
    ],
)
def test_a_password_that_is_a_plain_word_is_hidden_when_it_is_echoed(command):
    heard = redact.having_heard(["all tests passed"], [("terminal", {"command": command})])
    assert heard("tulipan was refused") == f"{MASK} was refused"


def stored(found):
    assert found
    return "".join(each.model_dump_json() for each in found)


def test_a_secret_that_the_user_said_is_hidden_when_it_is_later_used_bare(world):
    work = shell(f"unlock {PASSWORD}", f"unlock: {PASSWORD} is invalid", 1) + shell(f"unlock -f {PASSWORD}", PASSWORD)
    assert PASSWORD not in stored(incidents(world, user(f"密码是 {PASSWORD}") + work))


def test_a_secret_said_yesterday_is_still_hidden_today(world):
    world.say(user(f"The password is {PASSWORD}"), hours_ago=25, session="chat")
    world.say(shell(PASSWORD, f"bash: {PASSWORD}: command not found", 127), session="chat")
    assert PASSWORD not in stored(scanned(world))


def test_values_from_hermess_env_are_hidden_in_nested_arguments_and_errors(world):
    (world.home.path / ".env").write_text("SHOP_TOKEN='plain\"words'\n")
    failure = call("shop", {"login": {"with": ['plain"words']}}, {"error": 'plain"words was refused'})
    assert "plain" not in stored(incidents(world, failure))


@pytest.mark.parametrize("secret", [KEY, HEX, "opensesameplease", "tulip42"])
@pytest.mark.parametrize(
    "credentials",
    [
        *("{}", "SSWS {}", "Zoho-oauthtoken {}", "Bearer;{}", "Bearer; {}", "Api-Key  {}", "AWS id1234:{}"),
        *("key={}", "Token token={}", "PVEAPIToken=root@pam!ci={}", "Acme Key {}", "Acme id77 {}"),
        'Digest username="jo", realm="a b", response="{}"',
        "AWS4-HMAC-SHA256 Credential=id/20250101/s3, SignedHeaders=host;date, Signature={}",
    ],
)
def test_an_authorization_header_is_hidden_whatever_its_scheme(credentials, secret):
    value = credentials.format(secret)
    for text in (
        f"> Proxy-Authorization: {value}\r\n> Accept: text/html",
        f"curl -H 'authorization:{value}' -H 'Accept: text/html'",
        json.dumps({"Authorization": value, "Accept": "text/html"}),
        f"setRequestHeader('Authorization', '{value}'); accept('text/html')",
        f"headers['Authorization'] = '{value}'  # text/html",
    ):
        assert not forms.shows(redact(text), secret), text
        assert "text/html" in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "Authorization: Zoho-oauthtoken ${TOKEN}",
        "Authorization: SSWS <your token>",
        "Authorization: Token token=$API_TOKEN",
        'headers = {"Authorization": f"Api-Key {key}"}',
        "Authorization: required for every request",
        "Authorization: the header is missing",
    ],
)
def test_an_authorization_header_without_a_secret_is_left_alone(text):
    assert redact(text) == text
