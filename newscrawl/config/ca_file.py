"""Reads the file of certificates that one site trusts."""

import re
import ssl
from pathlib import Path

LARGEST_FILE = 2**22
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")


def read_authorities(path: Path) -> str:
    """The certificates of a PEM or DER file, as PEM text. Anything else in it, such as a key, is left out."""
    if not path.is_file():
        raise ValueError(f"ca_file: there is no file {path}")
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"ca_file: {path} is too large for a file of certificates")
        content = path.read_bytes()
    except OSError as error:
        raise ValueError(f"ca_file: cannot read {path}: {error.strerror}") from None
    try:
        # Windows saves text as UTF-16, whose ASCII has a zero beside each byte.
        found = [ssl.PEM_cert_to_DER_cert(each.decode()) for each in _PEM.findall(content.replace(b"\0", b""))]
        text = "".join(map(ssl.DER_cert_to_PEM_cert, found or [content]))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError):
        raise ValueError(f"ca_file: {path} holds no certificate in PEM or DER form, or a damaged one") from None
    return text
