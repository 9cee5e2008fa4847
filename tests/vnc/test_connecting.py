"""Addresses, logging in, and servers that misbehave."""

import hashlib
import socket
import struct
import threading
from contextlib import contextmanager, suppress

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tercet import TercetError
from tercet.desktop import open_desktop
from tercet.desktop.vnc.address import Address, parse
from tests.programs import until
from tests.vnc.servers import PASSWORD, free_port, tigervnc

HELLO = b"RFB 003.008\n"
OAKLEY_2 = int(  # a prime of 1024 bits, from RFC 2409
    "FFFFFFFFFFFFFFFFC90FDAA22168C234C4C6628B80DC1CD129024E088A67CC74020BBEA63B139B22514A08798E3404DD"
    "EF9519B3CD3A431B302B0A6DF25F14374FE1356D6D51C245E485B576625E7EC6F44C42E9A637ED6B0BFF5CB6F406B7ED"
    "EE386BFB5A899FA5AE9F24117C4B1FE649286651ECE65381FFFFFFFFFFFFFFFF",
    16,
)


def logged_in(width=8, height=8):
    return HELLO + b"\1\1" + bytes(4) + struct.pack("!HH16xI", width, height, 0)


def update(x, y, width, height, encoding, data=b""):
    return struct.pack("!BxHHHHHi", 0, 1, x, y, width, height, encoding) + data


@contextmanager
def saying(data, heard=None):
    """The address of a server that sends these bytes, whatever it is told."""

    def serve():
        with suppress(OSError), listener.accept()[0] as client:
            client.sendall(data)
            while received := client.recv(4096):
                if heard is not None:
                    heard.extend(received)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"vnc://127.0.0.1:{listener.getsockname()[1]}"


def test_addresses():
    assert parse("vnc://box") == Address("box", 5900)
    assert parse("VNC://ann%20b@[::1]:5901/?quality=0") == Address("::1", 5901, "ann b", 0)
    for wrong in ("", "box:0", "box:65536", "box:x", "box/path", "box?quality=10", "hunter2@x@box"):
        with pytest.raises(TercetError, match="malformed") as refusal:
            parse(f"vnc://{wrong}")
        assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("address", ["vnc://:hunter2@127.0.0.1:1", "vnc://127.0.0.1:1?password=hunter2"])
def test_a_password_in_the_address_is_refused_and_not_shown(address):
    with pytest.raises(TercetError, match="TERCET_VNC_PASSWORD") as refusal:
        open_desktop(display=address)
    assert "hunter2" not in str(refusal.value)


def test_a_server_that_is_not_there_is_named():
    address = f"vnc://127.0.0.1:{free_port()}"
    with pytest.raises(TercetError, match=f"cannot connect to {address}"):
        open_desktop(display=address, guardian=False)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"SSH-2.0-OpenSSH_9.2\r\n", "not a VNC server"),
        (HELLO + b"\1\x13", r"security types that Tercet lacks, \[19\]"),
        (HELLO + b"\1\x1e", "for a Mac, name the account"),
        (HELLO + b"\0\xff\xff\xff\xff", "4,294,967,295 bytes"),
        (logged_in(60000, 60000), "60000x60000 pixels, and the limits"),
        (logged_in() + update(4, 4, 8, 8, 0), "outside its screen"),
        (logged_in() + update(0, 0, 8, 8, 7, b"\0\4junk"), "malformed data"),
        (logged_in() + update(0, 0, 8, 8, 7, b"\x90\4junk"), "cannot identify image"),
        (logged_in() + update(0, 0, 8, 8, 12345), "unknown encoding"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_server_that_misbehaves_gives_a_clear_error(data, message):
    with saying(data) as address, pytest.raises(TercetError, match=f"{address} failed.*{message}"):
        open_desktop(display=address, guardian=False)


def test_a_mac_gets_the_account_and_its_password(monkeypatch):
    """Against a script of Apple's login, since no Mac is at hand."""
    monkeypatch.setenv("TERCET_VNC_PASSWORD", PASSWORD)
    secret, heard = 0x1234567890ABCDEF, bytearray()
    keys = struct.pack("!HH", 2, 128) + OAKLEY_2.to_bytes(128) + pow(2, secret, OAKLEY_2).to_bytes(128)
    script = b"RFB 003.889\n\1\x1e" + keys + logged_in()[14:] + update(0, 0, 8, 8, 7, b"\x80\1\2\3")
    with saying(script, heard) as address:
        ports = open_desktop(display=address.replace("//", "//ann@"), guardian=False)
        ports.close()
    until(lambda: len(heard) >= 13 + 256)
    shared = pow(int.from_bytes(heard[141:269]), secret, OAKLEY_2).to_bytes(128)
    plain = (
        Cipher(algorithms.AES(hashlib.md5(shared).digest()), modes.ECB()).decryptor().update(heard[13:141])
    )
    assert plain == b"ann".ljust(64, b"\0") + PASSWORD.encode().ljust(64, b"\0")
    assert ports.hands.command_key == "super"


def test_a_server_that_falls_silent_gives_no_frames():
    with saying(logged_in() + update(0, 0, 8, 8, 7, b"\x80\1\2\3")) as address:
        ports = open_desktop(display=address, guardian=False)
        assert ports.screen.connection.picture[7, 7].tolist() == [3, 2, 1, 255]
        until(lambda: ports.screen.grab() is None)
        assert ports.screen.connection.failure is None  # well before it is given up
        ports.close()


@pytest.mark.live
def test_a_wrong_or_missing_password_is_named_and_not_shown(server, monkeypatch):
    for password, message in (("", "needs a password"), ("hünter2", "refused the password")):
        monkeypatch.setenv("TERCET_VNC_PASSWORD", password)
        with pytest.raises(TercetError, match=f"{message}.*TERCET_VNC_PASSWORD") as refusal:
            open_desktop(display=server.address)
        assert "nter2" not in str(refusal.value)


@pytest.mark.live
def test_a_server_that_comes_back_with_another_password_stops_the_run(monkeypatch):
    monkeypatch.setenv("TERCET_VNC_PASSWORD", PASSWORD)
    with tigervnc(password=None) as first:
        ports = open_desktop(display=first.address, guardian=False)
    with (
        tigervnc(password="another", port=first.port),
        pytest.raises(TercetError, match="refused the password"),
    ):
        until(lambda: ports.screen.grab() is False)
    ports.close()
