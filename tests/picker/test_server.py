"""Who gets an answer from the picker's own server."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tercet import TercetError
from tercet.picker.server import PickerServer

SAVE = json.dumps({"name": "a", "expression": "1", "replacing": None})


def ask(server, path, body=None, **headers):
    headers = {"Tercet-Token": server.token} | {
        name.replace("_", "-"): text for name, text in headers.items()
    }
    with closing(HTTPConnection(*server.server_address)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def test_it_needs_the_token_and_its_own_host_and_origin(server, bench):
    host, port = server.server_address
    assert host == "127.0.0.1"
    for headers in (
        {"Tercet_Token": ""},
        {"Tercet_Token": server.token[:-1] + "é"},
        {"Host": f"other.test:{port}"},
        {"Host": f"other.test:{port}", "Origin": f"http://other.test:{port}"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
    ):
        assert ask(server, "/save", SAVE, **headers).status == 403, headers
    assert ask(server, "/").status == ask(server, f"/?token={server.token}", Host="other.test").status == 403
    assert not bench.project.path.exists()
    assert (
        ask(server, "/save", SAVE, Host=f"localhost:{port}", Origin=f"http://localhost:{port}").status == 200
    )
    assert bench.project.path.read_text() == "# tercet sensors 1\na = 1\n"


def test_the_address_on_the_browsers_command_line_works_once(server):
    path = "/?" + server.address_for_once.partition("?")[2]
    assert server.token not in path
    assert ask(server, ask(server, path).headers["Location"]).status == 200
    assert ask(server, path).status == 403


def test_a_bad_request_is_refused_and_the_next_is_served(server):
    assert ask(server, f"/../sensors.txt?token={server.token}").status == 404
    assert ask(server, "/_reload", "{}").status == 404
    assert ask(server, "/save", "", Content_Length="2000000").status == 413
    for body in ("{", "[]", "[" * 50_000, '{"rect": "x"}', '{"rect": [1, 1, 1, 1], "path": "x"}'):
        assert ask(server, "/propose", body).status == 400
    assert b"not inside the picture" in ask(server, "/propose", '{"rect": [-5, 0, 9, 9]}').body


def test_a_port_in_use_is_named(server, bench):
    with pytest.raises(TercetError, match=f"cannot listen on port {server.server_address[1]}"):
        PickerServer(bench, server.server_address[1])
