"""Flask-Admin over the shop's orders. Its argument is the JSON that web.py writes."""

import json
import secrets
import sys

from flask import Flask, url_for
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_admin.theme import Bootstrap4Theme
from flask_sqlalchemy import SQLAlchemy
from markupsafe import Markup
from models import Order
from werkzeug.serving import make_server

options = json.loads(sys.argv[1])


def edit_link(view, context, order, name):
    return Markup('<a href="{}">Edit</a>').format(url_for(".edit_view", id=order.id))


class Orders(ModelView):
    page_size = 100
    column_list = ("id", "customer", "city", "quantity", "amount", "status", "urgent", "action")


Orders.column_formatters = {"action": edit_link}
Orders.form_choices = {"status": [(status, status) for status in options["statuses"]]}

app = Flask(__name__)
app.secret_key = secrets.token_hex()
app.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{options['database']}"
admin = Admin(app, options["title"], theme=Bootstrap4Theme(swatch="darkly" if options["dark"] else "default"))
admin.add_view(Orders(Order, SQLAlchemy(app), name="Orders"))
make_server("127.0.0.1", 0, app, threaded=True, fd=options["socket"]).serve_forever()
