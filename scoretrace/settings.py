"""Settings. All that an operator may change comes from the environment; see docs/operating.md."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF

from scoretrace import __version__, environment
from scoretrace.folders import bundled_root, data_folder, stored_secret_key

DATA_DIR = data_folder()
FIXTURES_DIR = bundled_root() / "fixtures"
CATALOGUE_DIR = Path(environment.text("SCORETRACE_CATALOGUE_DIR") or FIXTURES_DIR)
TEMPLATES_DIR = bundled_root() / "templates"

DEBUG = False
SECRET_KEY = environment.text("SCORETRACE_SECRET_KEY") or stored_secret_key(DATA_DIR)
PUBLIC_HOSTS = environment.names("SCORETRACE_HOSTS")
ALLOWED_HOSTS = PUBLIC_HOSTS or ["127.0.0.1", "localhost", "[::1]"]
# How many reverse proxies stand in front. Without one, X-Forwarded-For and -Proto are the client's own claims.
TRUSTED_PROXIES = environment.number("SCORETRACE_PROXIES", 0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = environment.switch("SCORETRACE_HTTPS")
SECURE_HSTS_SECONDS = environment.number("SCORETRACE_HSTS_SECONDS", 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0)
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = environment.switch("SCORETRACE_HSTS_PRELOAD")
# These two bind every other site of the domain, so they are the operator's choice and their absence is no fault.
SILENCED_SYSTEM_CHECKS = [] if SECURE_HSTS_PRELOAD else ["security.W005", "security.W021"]
# Requests a minute from one visitor. A site that only its own machine can reach has no limit.
API_RATE = environment.number("SCORETRACE_API_RATE", 600 if PUBLIC_HOSTS else 0)

INSTALLED_APPS = [
    "scoretrace",
    "leaderboard",
    "community",
    "ingest",
    "evaluator",
    "catalog",
    "jobs",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
]
MIDDLEWARE = [
    "scoretrace.health.HealthMiddleware",
    "scoretrace.logs.RequestLogMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "leaderboard.caching.VisitorCacheMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "scoretrace.refusals.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "scoretrace.urls"
WSGI_APPLICATION = "scoretrace.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "scoretrace.templating.Templates",
        "NAME": "django",
        "DIRS": [TEMPLATES_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["leaderboard.templatetags.macros"],
            "libraries": {"downloads": "leaderboard.exports.tags"},
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": environment.database("DATABASE_URL")
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "scoretrace.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes a writer wait for the lock at the start, where it would otherwise fail half-way.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = environment.text("CELERY_BROKER_URL", "memory://")
# How long a silent worker keeps its job, and how soon a waiting job's message is sent again.
LEASE_SECONDS = environment.number("SCORETRACE_LEASE_SECONDS", 20, least=1)
# How many Celery workers may score one run together.
WORKERS_PER_RUN = environment.number(
    "SCORETRACE_WORKERS_PER_RUN", 1 if CELERY_BROKER_URL.startswith("memory:") else 4, 1
)
CACHE_URL = environment.address("SCORETRACE_CACHE_URL", environment.REDIS) or (
    CELERY_BROKER_URL if CELERY_BROKER_URL.startswith(environment.REDIS) else ""
)
_CACHE = {
    "BACKEND": "scoretrace.shared_cache.SharedCache" if CACHE_URL else "django.core.cache.backends.locmem.LocMemCache",
    "LOCATION": CACHE_URL,
    "KEY_PREFIX": f"scoretrace-{__version__}",
}
# Visitors' counts stand apart in a process's memory, or reading a few hundred pages would push them out.
CACHES = {
    "default": _CACHE,
    "counts": _CACHE | {"LOCATION": CACHE_URL or "counts", "OPTIONS": {"MAX_ENTRIES": 20_000}},
}
RATELIMIT_USE_CACHE = "counts"
# A count that vanishes between two steps, as when Redis restarts, is no reason to refuse.
RATELIMIT_FAIL_OPEN = True
# Serves pinned files as OWNER/REPOSITORY/REVISION/PATH. Their hashes are checked, so a mirror needs no trust.
DOWNLOAD_MIRROR = environment.text("SCORETRACE_DOWNLOAD_MIRROR", "https://raw.githubusercontent.com")
# The model servers that the staff page may use: NAME=URL or NAME=URL KEY_VARIABLE, with commas between.
ENDPOINTS = environment.text("SCORETRACE_ENDPOINTS")
ADVISER = environment.text("SCORETRACE_ADVISER")
ADVISER_TOKENS = environment.number("SCORETRACE_ADVISER_TOKENS", 16_000, least=1)
# Imports use the evaluator's client, and neither package may import the other.
ADVISER_BACKEND = "evaluator.generation.one_reply.ask"

# Visitors' posts wait for staff to approve them.
HOLD_POSTS = environment.switch("SCORETRACE_HOLD_POSTS")
# For all the files of answers that wait in the staff's queue.
UPLOAD_ROOM_BYTES = environment.number("SCORETRACE_UPLOAD_ROOM_MB", 200) * 2**20

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False
# A locale's formats win over DATE_FORMAT and its like, so ours are a locale's too.
FORMAT_MODULE_PATH = "scoretrace.formats"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [bundled_root() / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "scoretrace.static_files.PlotlyFinder",
]
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}
WHITENOISE_KEEP_ONLY_HASHED_FILES = True

# An import's mapping form has a few fields for each row and column of a table.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "staff"
LOGOUT_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["ip_address", "username"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_CLIENT_IP_CALLABLE = "catalog.visitors.masked_address"
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# Scripts on any site may read the API. They may not send Authorization, without which nothing can be written.
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD"]
CORS_ALLOW_HEADERS = ["Accept", "Content-Type", "If-None-Match"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["scoretrace.api_throttle.VisitorThrottle"],
    "EXCEPTION_HANDLER": "scoretrace.refusals.handle_api_exception",
    "COERCE_DECIMAL_TO_STRING": False,
    "NUM_PROXIES": TRUSTED_PROXIES,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "ScoreTrace API",
    "DESCRIPTION": "Benchmark scores, each with the table cell or the run that it came from.",
    "VERSION": __version__,
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOG_LEVEL = environment.choice("SCORETRACE_LOG_LEVEL", ["debug", "info", "warning", "error"], "warning").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "scoretrace.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    "loggers": {
        "django": {"level": "WARNING"},
        # A refusal is a line of the request log, and no warning.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # These tell of every message and request. Jobs have lines of their own.
        **{name: {"level": "WARNING"} for name in ("celery.worker.strategy", "celery.app.trace", "httpcore", "httpx")},
    },
}
