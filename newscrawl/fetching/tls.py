"""The roots that every HTTP client trusts, and what a failed check of a certificate means."""

import ssl

import certifi

WRONG_HOST = 62

# By OpenSSL's X509_V_ERR numbers.
_NO_ISSUER = "has an unknown issuer, or the server leaves out an intermediate certificate"
_UNTRUSTED = {
    2: _NO_ISSUER,
    18: "is self-signed",
    19: "has an unknown issuer, whose root is self-signed",
    20: _NO_ISSUER,
    21: _NO_ISSUER,
}
_NOT_THIS_HOST = "is for another host; check the address, also with or without www."
_INVALID = {
    9: "is not valid yet; check this machine's clock",
    10: "has expired; unless this machine's clock is wrong, the server's owner must renew it",
    WRONG_HOST: _NOT_THIS_HOST,
    64: _NOT_THIS_HOST,
}


def client_context(verifies: bool = True) -> ssl.SSLContext:
    """Trusts the system's roots, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`; and certifi's."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    if not verifies:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def certificate_fault(code: int, openssl_reason: str, setting: str) -> str:
    """`setting` is where the user can name a further authority."""
    if code in _UNTRUSTED:
        return f"its TLS certificate {_UNTRUSTED[code]}; to trust it, name the issuer's certificate file in {setting}"
    return f"its TLS certificate {_INVALID.get(code) or f'is not valid: {openssl_reason}'}"


def certificate_fault_behind(error: BaseException | None) -> str | None:
    """For the clients that use `client_context`, which wrap the error of `ssl` in their own."""
    while error:
        if isinstance(error, ssl.SSLCertVerificationError):
            return certificate_fault(error.verify_code, error.verify_message, "SSL_CERT_FILE")
        error = error.__cause__ or error.__context__
    return None
