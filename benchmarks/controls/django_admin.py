"""python django_admin.py FOLDER: saves pages of Django's admin site and their files. No server runs."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.contrib import admin
from django.core.management import call_command
from django.test import Client
from django.urls import path

PAGES = {"user": "auth/user/1/change/", "add": "auth/user/add/", "users": "auth/user/"}
folder = Path(sys.argv[1])
processors = ["template.context_processors.request", "contrib.auth.context_processors.auth"]
processors += ["contrib.messages.context_processors.messages"]
layers = ["sessions.middleware.Session", "auth.middleware.Authentication", "messages.middleware.Message"]
settings.configure(
    SECRET_KEY="for a database in memory",
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    STATIC_ROOT=folder / "static",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    INSTALLED_APPS=[
        f"django.contrib.{name}"
        for name in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
    ],
    MIDDLEWARE=[f"django.contrib.{name}Middleware" for name in layers],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": [f"django.{name}" for name in processors]},
        }
    ],
)
django.setup()
urlpatterns = [path("admin/", admin.site.urls)]
call_command("migrate", verbosity=0)
call_command("collectstatic", verbosity=0, interactive=False)
users, client = django.apps.apps.get_model("auth", "User").objects, Client()
client.force_login(users.create_superuser("ada", "ada@example.com", first_name="Ada"))
for name in ("grace", "alan", "edsger", "barbara", "donald", "ken", "margaret", "niklaus", "tony"):
    users.create_user(name, f"{name}@example.com")
for name, address in PAGES.items():
    (folder / f"{name}.html").write_bytes(client.get(f"/admin/{address}").content)
