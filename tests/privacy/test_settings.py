import pytest

from reflection.privacy.redact import MASK, Redactor
from reflection.privacy.settings import secrets_in_settings


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("SMTP_PASSWORD", "sunshine", "sunshine"),
        ("appSecret", "opensesame", "opensesame"),
        ("SHOP", "r7TqW2zLp4Xc9Vb1Nm6Kd", "r7TqW2zLp4Xc9Vb1Nm6Kd"),
        ("DATABASE_URL", "postgres://app:sunshine@db/shop", "sunshine"),
    ],
)
def test_a_secret_setting_is_hidden_where_it_stands_bare(name, value, secret):
    assert Redactor(secrets_in_settings([(name, value)]))(f"got {secret}") == f"got {MASK}"


def test_defaults_names_and_paths_in_settings_are_no_secrets():
    settings = {
        "POSTGRES_PASSWORD": "postgres",
        "api_key": "ollama",
        "GIT_AUTHOR_NAME": "zhangsan",
        "DB_USER": "reports",
        "DB_PASSWORD": "reports",
        "GOOGLE_CREDENTIALS": "/etc/keys/shop.json",
    }
    text = " ".join(settings.values())
    assert Redactor(secrets_in_settings(list(settings.items())))(text) == text
