"""The home network is played by this machine's loopback address."""

import hashlib
import json
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext
from http.client import HTTPConnection, HTTPSConnection
from ipaddress import IPv4Address
from socket import AF_INET
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest

from server.authority import Authority
from server.network import home_addresses
from tests.makers import photo

SERVE = """
import ipaddress, sys
import memexqa, server.network
server.network.home_addresses = lambda: [ipaddress.IPv4Address("127.0.0.1")]
server.serve(memexqa.Library(sys.argv[1]), "127.0.0.1", 0, lambda link: print(link, flush=True))
"""


class Browser:
    def __init__(self, link, authority=None):
        self.link, self.cookie = urlsplit(link), ""
        self.tls = ssl.create_default_context(cadata=authority)
        self.tls.verify_flags |= ssl.VERIFY_X509_STRICT

    def call(self, method, route, body=None):
        secure = self.link.scheme == "https"
        connection = HTTPSConnection(self.link.netloc, context=self.tls) if secure else HTTPConnection(self.link.netloc)
        headers = {"Origin": f"{self.link.scheme}://{self.link.netloc}", "Cookie": self.cookie.partition(";")[0]}
        with closing(connection):
            connection.request(
                method, f"/api/v1/{route}", json.dumps(body) if isinstance(body, dict) else body, headers
            )
            reply = connection.getresponse()
            self.cookie = reply.getheader("Set-Cookie", self.cookie)
            return json.load(reply) if "json" in reply.getheader("Content-Type") else reply.read()

    def sign_in(self):
        return self.call("POST", "session", {"code": parse_qs(self.link.fragment)["code"][0], "name": "A browser"})


@contextmanager
def serving(library, log):
    command = [sys.executable, "-c", SERVE, library.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            owner = Browser(process.stdout.readline().strip())
            assert owner.sign_in()["owner"]
            yield owner
        finally:
            process.terminate()


def test_a_phone_pairs_and_uploads_over_tls_once_the_owner_shares(library, tmp_path):
    content = photo(tmp_path / "new.jpg").read_bytes() + bytes(3 * 2**20)
    with open(tmp_path / "log", "w") as log:
        with serving(library, log) as owner:
            assert owner.call("GET", "network") == {"shared": False, "url": None, "fingerprint": None}
            assert not owner.call("POST", "codes")["reachable"]
            fingerprint = owner.call("PUT", "network", {"shared": True})["fingerprint"]
            authority = owner.call("GET", "certificate").decode()
            assert hashlib.sha256(ssl.PEM_cert_to_DER_cert(authority)).hexdigest() == fingerprint

        with serving(library, log) as owner:  # still shared, and under the same authority
            invitation = owner.call("POST", "codes")
            assert invitation["reachable"]
            assert invitation["link"].endswith(fingerprint)
            with pytest.raises(ssl.SSLCertVerificationError):
                Browser(invitation["link"]).sign_in()
            phone = Browser(invitation["link"], authority)
            assert phone.sign_in()["owner"] is False
            assert "Secure" in phone.cookie

            about = {"name": "a.jpg", "size": len(content), "checksum": hashlib.sha256(content).hexdigest()}
            transfer = phone.call("POST", "transfers", about)
            item = phone.call("PUT", f"transfers/{transfer['id']}?offset=0", content)["item"]
            assert phone.call("GET", f"items/{item['id']}/original") == content
            assert phone.call("GET", "search?q=my+secret")["total"] == 0

            owner.call("PUT", "network", {"shared": False})
            with pytest.raises(ConnectionRefusedError):
                phone.call("GET", "session")
    logged = (tmp_path / "log").read_text()
    assert "Shared on the home network" in logged
    assert not any(text in logged for text in ("Traceback", "secret", "mx_", invitation["code"]))


def test_only_private_addresses_are_served(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker": "172.17.0.1",
        "wifi": "192.168.1.9",
        "public": "203.0.113.5",
        "off": "10.0.0.2",
    }
    addresses = {name: [SimpleNamespace(family=AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "off") for name in cards})
    assert list(map(str, home_addresses())) == ["192.168.1.9", "172.17.0.1"]


@pytest.mark.parametrize(("name", "trusted"), [("study.local", True), ("bank.example", False)])
def test_the_authority_cannot_vouch_for_a_site_on_the_internet(tmp_path, name, trusted):
    authority, there, back = Authority(tmp_path), ssl.MemoryBIO(), ssl.MemoryBIO()
    server = authority.server_context([IPv4Address("192.168.1.9")], name).wrap_bio(there, back, server_side=True)
    client = ssl.create_default_context(cadata=authority.pem.decode()).wrap_bio(back, there, server_hostname=name)
    for side in (client, server):
        with pytest.raises(ssl.SSLWantReadError):
            side.do_handshake()
    with nullcontext() if trusted else pytest.raises(ssl.SSLCertVerificationError, match="subtree"):
        client.do_handshake()
