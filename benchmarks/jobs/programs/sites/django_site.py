"""Django's admin over the shop's orders. Its argument is the JSON that web.py writes."""

import json
import secrets
import socket
import sys

import django
import uvicorn
from django.apps import AppConfig
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import get_user_model
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.db import models
from django.urls import path

APPS = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")

options = json.loads(sys.argv[1])


class Router:
    """Keeps Django's own tables, which change at each login, out of the shop's database."""

    def db_for_read(self, model, **hints):
        return "shop" if model._meta.db_table == "orders" else "default"

    db_for_write = db_for_read


class Shop(AppConfig):
    name, label, path = "__main__", "shop", "."


settings.configure(
    SECRET_KEY=secrets.token_hex(),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="__main__",
    STATIC_URL="/static/",
    INSTALLED_APPS=[*(f"django.contrib.{app}" for app in APPS), "__main__.Shop"],
    DATABASES={
        alias: {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
        for alias, file in (("default", "django.db"), ("shop", options["database"]))
    },
    DATABASE_ROUTERS=[Router()],
    MIGRATION_MODULES=dict.fromkeys(APPS),  # making the tables directly is quicker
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
)
django.setup()


class Order(models.Model):
    customer = models.CharField(max_length=80)
    city = models.CharField(max_length=80)
    quantity = models.IntegerField()
    amount = models.FloatField()
    status = models.CharField(max_length=20, choices=[(status, status) for status in options["statuses"]])
    urgent = models.BooleanField()

    class Meta:
        app_label, db_table, managed, ordering = "shop", "orders", False, ("id",)

    def __str__(self):
        return f"Order {self.pk}"


admin.site.site_title = options["title"]
admin.site.register(Order, list_display=("id", "customer", "city", "quantity", "amount", "status"))
urlpatterns = [path("admin/", admin.site.urls)]

call_command("migrate", run_syncdb=True, verbosity=0)
get_user_model().objects.create_superuser("clerk", password=options["password"])
app = ASGIStaticFilesHandler(get_asgi_application())
uvicorn.Server(uvicorn.Config(app, lifespan="off")).run([socket.socket(fileno=options["socket"])])
