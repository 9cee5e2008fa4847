"""Flask-AppBuilder over the shop's orders. Its argument is the JSON that web.py writes."""

import json
import secrets
import sys

from flask import Flask, redirect
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.fieldwidgets import Select2Widget
from flask_appbuilder.models.sqla.base import SQLA
from flask_appbuilder.models.sqla.interface import SQLAInterface
from sqlalchemy import Boolean, Column, Float, Integer, String
from werkzeug.serving import make_server
from wtforms import SelectField

options = json.loads(sys.argv[1])


class Order(Model):
    __tablename__ = "orders"

    id = Column(Integer, primary_key=True)
    customer = Column(String(80), nullable=False)
    city = Column(String(80))
    quantity = Column(Integer)
    amount = Column(Float)
    status = Column(String(20))
    urgent = Column(Boolean)


class Orders(ModelView):
    datamodel = SQLAInterface(Order)


Orders.list_columns = Orders.edit_columns = ["customer", "city", "quantity", "amount", "status", "urgent"]
Orders.edit_form_extra_fields = {"status": SelectField(choices=options["statuses"], widget=Select2Widget())}

app = Flask(__name__)
app.config.update(
    SECRET_KEY=secrets.token_hex(),
    SQLALCHEMY_DATABASE_URI=f"sqlite:///{options['database']}",
    APP_NAME=options["title"],
    APP_THEME="darkly.css" if options["dark"] else "",
    AUTH_ROLE_PUBLIC="Admin",  # there is no login
    FAB_ADD_SECURITY_VIEWS=False,
)
app.add_url_rule("/admin/", view_func=lambda: redirect("/"))
with app.app_context():
    AppBuilder(app, SQLA(app).session).add_view(Orders, "Orders", category="Sales")
make_server("127.0.0.1", 0, app, threaded=True, fd=options["socket"]).serve_forever()
