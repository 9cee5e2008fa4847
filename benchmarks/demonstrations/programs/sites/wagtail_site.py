"""Wagtail's admin, as it comes. Its argument is the JSON that web.py writes."""

import json
import secrets
import shutil
import socket
import sys
from pathlib import Path

import django
import uvicorn
from django.conf import settings
from django.contrib.auth import get_user_model
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.urls import include, path

DATABASE = "wagtail.db"
MIGRATED = Path(sys.prefix) / DATABASE  # migrating is slow, so a copy is kept with the installed packages
WAGTAIL = ("contrib.redirects", "sites", "users", "documents", "images", "search", "admin")
DJANGO = ("auth", "contenttypes", "sessions", "messages", "staticfiles")

options = json.loads(sys.argv[1])

settings.configure(
    SECRET_KEY=secrets.token_hex(),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="__main__",
    STATIC_URL="/static/",
    INSTALLED_APPS=[
        *(f"wagtail.{app}" for app in WAGTAIL),
        *("wagtail", "taggit", "django_filters"),
        *(f"django.contrib.{app}" for app in DJANGO),
    ],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATABASE}},
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    WAGTAIL_SITE_NAME=options["title"],
    WAGTAILADMIN_BASE_URL="http://127.0.0.1",
    WAGTAIL_ENABLE_UPDATE_CHECK=False,
    WAGTAIL_ENABLE_WHATS_NEW_BANNER=False,
    WAGTAIL_GRAVATAR_PROVIDER_URL=None,
)
django.setup()

if MIGRATED.exists():
    shutil.copy(MIGRATED, DATABASE)
else:
    call_command("migrate", verbosity=0)
    shutil.copy(DATABASE, MIGRATED)
users = get_user_model().objects
users.create_superuser("clerk", "clerk@shop.example", options["password"])
for desk in ("accounts", "marketing", "returns", "sales", "warehouse"):
    users.create_user(desk, f"{desk}@shop.example", first_name=desk.title(), last_name="Desk")
urlpatterns = [path("admin/", include("wagtail.admin.urls")), path("", include("wagtail.urls"))]
app = ASGIStaticFilesHandler(get_asgi_application())
uvicorn.Server(uvicorn.Config(app, lifespan="off")).run([socket.socket(fileno=options["socket"])])
