"""SQLAdmin over the shop's orders and payments. Its argument is the JSON that web.py writes."""

import json
import socket
import sys
from pathlib import Path

import uvicorn
from models import Order, Payment
from sqladmin import Admin, ModelView
from sqlalchemy import create_engine
from starlette.applications import Starlette
from wtforms import SelectField

# SQLAdmin has no setting for the dark mode of its style sheet, but it lets a site extend its templates.
DARK_LAYOUT = """{% extends "sqladmin_original/base.html" %}
{% block head %}<script>document.documentElement.dataset.bsTheme = "dark"</script>{% endblock %}"""

options = json.loads(sys.argv[1])


class Orders(ModelView, model=Order):
    page_size = 100
    column_list = ("id", "customer", "quantity", "amount", "status")


class Payments(ModelView, model=Payment):
    column_list = ("id", "payer", "amount", "method", "cleared")


Payments.form_overrides = {"method": SelectField}
Payments.form_args = {"method": {"choices": options["methods"]}}

if options["dark"]:
    Path("templates/sqladmin").mkdir(parents=True)
    Path("templates/sqladmin/base.html").write_text(DARK_LAYOUT)
app = Starlette()
admin = Admin(app, create_engine(f"sqlite:///{options['database']}"), title=options["title"])
admin.add_view(Orders)
admin.add_view(Payments)
uvicorn.Server(uvicorn.Config(app)).run([socket.socket(fileno=options["socket"])])
