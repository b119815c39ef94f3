"""A private certificate authority, and a certificate from it for loopback."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def issue(folder):
    """The paths of the authority, the certificate and its key."""
    folder.mkdir()
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    now, issuer = datetime.now(UTC), x509.Name.from_rfc4514_string(f"CN={folder.name}")

    def certificate(name, public, *extensions):
        span = now - timedelta(days=1), now + timedelta(days=1)
        builder = x509.CertificateBuilder(issuer, name, public, x509.random_serial_number(), *span)
        for each in (
            x509.SubjectKeyIdentifier.from_public_key(public),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
            *extensions,
        ):
            builder = builder.add_extension(each, isinstance(each, x509.BasicConstraints))
        return builder.sign(signer, hashes.SHA256()).public_bytes(Encoding.PEM)

    signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    files = {
        folder / "authority.pem": certificate(
            issuer, signer.public_key(), x509.BasicConstraints(True, None), signs_certificates
        ),
        folder / "certificate.pem": certificate(
            x509.Name.from_rfc4514_string("CN=server"), key.public_key(), loopback
        ),
        folder / "key.pem": key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
    }
    for path, content in files.items():
        path.write_bytes(content)
    return list(files)
