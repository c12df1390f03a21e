"""Django's settings. One process works on one panel at a time."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import django
from django.conf import settings

from keyquorum.errors import UsageError
from keyquorum.web import server

HERE = Path(__file__).parent
MAX_REQUEST_BYTES = 1_000_000
INTERFACE_LANGUAGES = {"en": "English", "fr": "Français", "nl": "Nederlands"}
LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]


def set_up() -> None:
    """Load Django, with no database and no secret yet."""
    if settings.configured:
        return
    settings.configure(
        INSTALLED_APPS=[
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "django.contrib.sessions",
            "keyquorum.web.panel",
        ],
        # Roles take the place of groups and permissions, so these two need no tables.
        MIGRATION_MODULES={"auth": None, "contenttypes": None},
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "keyquorum.web.panel.views.access.strict_headers",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.locale.LocaleMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "keyquorum.web.panel.views.problems.wrong_methods",
        ],
        ROOT_URLCONF="keyquorum.web.panel.urls",
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
                    "libraries": {"panel": "keyquorum.web.panel.views.filters"},
                    "context_processors": [
                        "django.contrib.messages.context_processors.messages",
                        "keyquorum.web.panel.views.access.page_frame",
                    ],
                },
            }
        ],
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
        AUTH_USER_MODEL="panel.Person",
        AUTH_PASSWORD_VALIDATORS=[
            {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
            {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
        ],
        CACHES={
            "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}}
        },
        MESSAGE_STORAGE="django.contrib.messages.storage.session.SessionStorage",
        SESSION_COOKIE_AGE=60 * 24 * 3600,
        CSRF_FAILURE_VIEW="keyquorum.web.panel.views.problems.stale_form",
        DATA_UPLOAD_MAX_MEMORY_SIZE=MAX_REQUEST_BYTES,
        ALLOWED_HOSTS=LOOPBACK_HOSTS,
        STATIC_URL="/static/",
        STATIC_ROOT=HERE / "static",
        LANGUAGE_CODE="en",
        LANGUAGES=list(INTERFACE_LANGUAGES.items()),
        LANGUAGE_COOKIE_AGE=365 * 24 * 3600,
        TIME_ZONE="UTC",
        LOGGING=server.LOGGING,
    )
    django.setup()


def use_secret(secret: str, tag: str) -> None:
    settings.SECRET_KEY = secret
    # Browsers share cookies between the ports of a host, so two panels need different names for theirs.
    settings.SESSION_COOKIE_NAME = f"panel-{tag}"
    settings.CSRF_COOKIE_NAME = f"panel-{tag}-csrf"


@dataclass(frozen=True, slots=True)
class Address:
    """Where people reach the panel."""

    origin: str
    host: str
    prefix: str

    @classmethod
    def parse(cls, url: str) -> "Address":
        problem = f"{url!r} is not an address for the panel. Write --base-url like https://panel.example.org."
        try:
            parts = urlsplit(url.strip())
            host, _port = parts.hostname, parts.port
        except ValueError as error:
            raise UsageError(problem) from error
        is_one_word = url.strip().isprintable() and " " not in url.strip()
        if parts.scheme not in ("http", "https") or not host or parts.query or parts.fragment or not is_one_word:
            raise UsageError(problem)
        return cls(
            f"{parts.scheme}://{parts.netloc.lower()}", f"[{host}]" if ":" in host else host, parts.path.rstrip("/")
        )

    def __str__(self) -> str:
        return self.origin + self.prefix


def use_address(host: str, address: Address | None) -> None:
    """Answer to the public address, and keep cookies off plain HTTP when that address is HTTPS."""
    if address is None:
        # Whoever listens on the network without naming an address is reached under names that we cannot know.
        settings.ALLOWED_HOSTS = LOOPBACK_HOSTS if host in ("127.0.0.1", "localhost", "::1") else ["*"]
        return
    settings.ALLOWED_HOSTS = [*LOOPBACK_HOSTS, host, address.host]
    settings.CSRF_TRUSTED_ORIGINS = [address.origin]
    settings.PANEL_ADDRESS = str(address)
    settings.FORCE_SCRIPT_NAME = address.prefix or None
    settings.STATIC_URL = f"{address.prefix}/static/"
    if address.origin.startswith("https:"):
        settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
        settings.SECURE_HSTS_SECONDS = 30 * 24 * 3600
