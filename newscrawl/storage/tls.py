"""TLS to a database server, from the keys that MySQL's and Elasticsearch's sections share."""

import ssl

from newscrawl.config.folder import Configuration
from newscrawl.config.model import Model
from newscrawl.errors import ConfigError


class TlsSection(Model):
    """The keys that turn on TLS and name its certificate files."""

    use_ca_certificates: bool = False
    ca_cert_path: str | None = None
    client_cert_path: str | None = None
    client_key_path: str | None = None


def tls_context(configuration: Configuration, section: TlsSection, heading: str) -> ssl.SSLContext | None:
    """It verifies the server's certificate and name. None if the section does not ask for TLS."""
    if not section.use_ca_certificates:
        return None
    paths = {}
    for key in ("ca_cert_path", "client_cert_path", "client_key_path"):
        if typed := getattr(section, key):
            paths[key] = configuration.resolve(typed)
            if not paths[key].is_file():
                raise ConfigError(f"{heading} {key}: {paths[key]} does not exist; correct or remove the key")
    try:
        context = ssl.create_default_context(cafile=paths.get("ca_cert_path"))
        if "client_cert_path" in paths:
            # With no password at all, an encrypted key would make OpenSSL prompt for one.
            context.load_cert_chain(paths["client_cert_path"], paths.get("client_key_path"), password="")
    except OSError as error:
        raise ConfigError(f"{heading} certificates and key must be unencrypted PEM files: {error}") from None
    return context
