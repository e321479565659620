"""Certificates for servers on loopback, and for their clients."""

import ssl

import trustme

from support.servers import HOST


def issue_certificates(folder):
    """Writes the PEM files, and gives the keys by which a store's section names the client's."""
    authority = trustme.CA()
    server, client = authority.issue_cert(HOST), authority.issue_cert("crawler.example")
    files = {
        "ca_cert_path": authority.cert_pem,
        "client_cert_path": client.cert_chain_pems[0],
        "client_key_path": client.private_key_pem,
    }
    for name, pem in (files | {"server.pem": server.private_key_and_cert_chain_pem}).items():
        pem.write_to_path(folder / name)
    return {"use_ca_certificates": True} | {name: name for name in files}


def serving(certificate):
    """The TLS context of a server that shows this certificate of trustme's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    return context
