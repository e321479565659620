"""Scrapy's download handler, with certifi's roots, a site's own authorities, and the reason of a failed check."""

import ssl
import weakref
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import certifi
from cryptography.x509 import load_pem_x509_certificates
from OpenSSL import SSL, crypto
from scrapy import Request
from scrapy.core.downloader.contextfactory import _ScrapyClientContextFactory
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.abstract import isIPAddress, isIPv6Address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.internet.ssl import CertificateOptions
from twisted.python.failure import Failure
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from newscrawl.fetching.tls import WRONG_HOST, certificate_fault

# The key in a request's `meta` for the certificates, as PEM text, that only its site trusts.
AUTHORITIES = "newscrawl_authorities"
_REASONS = {
    code: name.removeprefix("ERR_").replace("_", " ").lower()
    for name, code in vars(SSL.X509VerificationCodes).items()
    if name.startswith("ERR_")
}


class Handler(HTTP11DownloadHandler):
    """Each set of authorities gets a handler of its own, so that no other site is given its pooled connections."""

    def __init__(self, crawler: Crawler, authorities: str = "") -> None:
        super().__init__(crawler)
        self._authorities = authorities
        self._others: dict[str, Handler] = {}
        scrapys: object = self._contextFactory
        if type(scrapys) is _ScrapyClientContextFactory and crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = _Policy(scrapys._get_cert_options_kwargs(), authorities)

    async def download_request(self, request: Request) -> Response:
        if (authorities := request.meta.get(AUTHORITIES, "")) == self._authorities:
            return await super().download_request(request)
        if authorities not in self._others:
            self._others[authorities] = Handler(self._crawler, authorities)
        return await self._others[authorities].download_request(request)

    async def close(self) -> None:
        for other in self._others.values():
            await other.close()
        await super().close()


def failure_behind(error: BaseException | None) -> str | None:
    """Why TLS failed, if that is what ended a download."""
    while error:
        for cause in (error, *(each.value for each in getattr(error, "reasons", ()))):
            if isinstance(cause, ssl.CertificateError):
                return str(cause.args[0])
            if type(cause) is SSL.Error and cause.args and cause.args[0]:
                return f"TLS failed: {cause.args[0][0][-1]}"
        error = error.__cause__
    return None


@implementer(IPolicyForHTTPS)
class _Policy:
    """Shares one context among all connections, as loading the roots takes longer than a handshake."""

    def __init__(self, options: dict[str, Any], authorities: str) -> None:
        self._options, self._authorities = options, authorities

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:  # noqa: N802
        return _Connector(self._context, hostname.decode("ascii"))

    @cached_property
    def _context(self) -> SSL.Context:
        context = CertificateOptions(**self._options).getContext()
        context.set_default_verify_paths()
        context.load_verify_locations(certifi.where())
        if self._authorities and (store := context.get_cert_store()):
            # The file may hold an intermediate certificate, or the server's own, and no root.
            store.set_flags(crypto.X509StoreFlags.PARTIAL_CHAIN)
            for certificate in load_pem_x509_certificates(self._authorities.encode()):
                store.add_cert(crypto.X509.from_cryptography(certificate))
        return context


@implementer(IOpenSSLClientConnectionCreator)
@dataclass(frozen=True)
class _Connector:
    """Makes verified connections to one host. Twisted's own discards OpenSSL's reason for refusing a certificate."""

    context: SSL.Context
    host: str

    def clientConnectionForTLS(self, protocol: Any) -> SSL.Connection:  # noqa: N802
        connection = SSL.Connection(self.context)
        if not self._is_address:
            connection.set_tlsext_host_name(self.host.encode())
        connection.set_verify(SSL.VERIFY_PEER, partial(self._verify, weakref.proxy(protocol)))
        return connection

    @property
    def _is_address(self) -> bool:
        return isIPAddress(self.host) or isIPv6Address(self.host)

    def _verify(self, protocol: Any, _: SSL.Connection, shown: crypto.X509, code: int, depth: int, is_ok: int) -> bool:
        if is_ok and (depth or self._is_named_in(shown)):
            return True
        code = WRONG_HOST if is_ok else code
        fault = certificate_fault(code, _REASONS.get(code, f"error {code}"), "the site's ca_file")
        protocol.failVerification(Failure(ssl.CertificateError(fault)))  # type: ignore[no-untyped-call]
        return False

    def _is_named_in(self, shown: crypto.X509) -> bool:
        verify = verify_certificate_ip_address if self._is_address else verify_certificate_hostname
        try:
            verify(shown.to_cryptography(), self.host)
        except (CertificateError, VerificationError, ValueError):
            return False
        return True
