"""A certificate authority of the library's own, so that a phone is told to trust it only once.

It can vouch only for private addresses and `.local` names, so its key is no use against any site on the internet.
"""

import os
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

# Likeliest to be a home's first. The last is where mesh VPNs take their addresses from.
HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10")))
LOOPBACK = IPv4Network("127.0.0.0/8")
AUTHORITY_LIFETIME = timedelta(days=20 * 365)
SERVER_LIFETIME = timedelta(days=800)  # Apple's systems refuse one of over 825 days
_PEM = serialization.Encoding.PEM
_USES = ("digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement")
_SIGNS_CERTIFICATES = x509.KeyUsage(
    **dict.fromkeys(_USES, False), key_cert_sign=True, crl_sign=True, encipher_only=False, decipher_only=False
)


class Authority:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        if not (path := folder / "authority.pem").exists():
            _save(path, *_new_authority())
        self._certificate = x509.load_pem_x509_certificate(path.read_bytes())
        key = serialization.load_pem_private_key(path.read_bytes(), None)
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        self._key = key
        self.pem = self._certificate.public_bytes(_PEM)
        self.fingerprint = self._certificate.fingerprint(hashes.SHA256()).hex()

    def server_context(self, addresses: Sequence[IPv4Address], local_name: str) -> ssl.SSLContext:
        """With a new certificate, since the addresses may have changed."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = [*map(x509.IPAddress, addresses), x509.DNSName(local_name)]
        certificate = (
            _draft(_name("MemexQA server"), self._certificate.subject, key, SERVER_LIFETIME)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), critical=False)
            .sign(self._key, hashes.SHA256())
        )
        _save(path := self._folder / "server.pem", key, certificate, self._certificate)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(path)
        return context


def _new_authority() -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    key, name = ec.generate_private_key(ec.SECP256R1()), _name(f"MemexQA library {os.urandom(3).hex()}")
    allowed = [*map(x509.IPAddress, (*HOME_NETWORKS, LOOPBACK)), x509.DNSName("local")]
    return key, (
        _draft(name, name, key, AUTHORITY_LIFETIME)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_SIGNS_CERTIFICATES, critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.NameConstraints(allowed, None), critical=True)
        .sign(key, hashes.SHA256())
    )


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def _draft(
    subject: x509.Name, issuer: x509.Name, key: ec.EllipticCurvePrivateKey, lifetime: timedelta
) -> x509.CertificateBuilder:
    start = datetime.now(UTC) - timedelta(days=1)  # a phone's clock may be behind
    draft = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), start, start + lifetime
    )
    return draft.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)


def _save(path: Path, key: ec.EllipticCurvePrivateKey, *chain: x509.Certificate) -> None:
    secret = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (unfinished := path.with_suffix(".new")).touch(0o600)
    unfinished.write_bytes(b"".join([secret, *(certificate.public_bytes(_PEM) for certificate in chain)]))
    unfinished.replace(path)
