"""Which certificates are trusted, and what is said of the others."""

import gzip
import ssl
from contextlib import closing
from datetime import UTC, datetime

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from support.archives import ONLY_WARC
from support.certificates import serving
from support.internet_archive import InternetArchive

from newscrawl.config.digests import digests
from newscrawl.config.folder import load
from newscrawl.errors import ConfigError

HOST = "127.0.0.1"
CA, OTHER_CA = trustme.CA(), trustme.CA()
PEM = CA.cert_pem.bytes()
DER = ssl.PEM_cert_to_DER_cert(PEM.decode())


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


def self_signed():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=localhost")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, year(2000), year(2999))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return trustme.LeafCert(private, builder.sign(key, hashes.SHA256()).public_bytes(pem), [])


@pytest.fixture
def site(serve, corpus):
    """Starts a server with this certificate and one article, and gives its entry. `ca.pem` holds `CA`."""
    (corpus.folder / "ca.pem").write_bytes(PEM)

    def start(name, certificate, host=HOST, **keys):
        web = serve(tls=serving(certificate))
        web.root = web.root.replace(HOST, host)
        return {"name": name, "url": web.with_feed(web.publish([name])), **keys}

    return start


def test_each_failure_names_its_reason_and_no_ca_file_excuses_it(site, serve, corpus):
    certificates = {
        "has expired": CA.issue_cert(HOST, not_before=year(2001), not_after=year(2002)),
        "is not valid yet": CA.issue_cert(HOST, not_before=year(2990), not_after=year(2991)),
        "is for another host": CA.issue_cert("gazette.example", "127.0.0.9"),
        "is self-signed; to trust it, name the issuer's certificate file in the site's ca_file": self_signed(),
        "has an unknown issuer": OTHER_CA.issue_cert(HOST),
    }
    sites = [site(f"site{number}", each, ca_file="ca.pem") for number, each in enumerate(certificates.values())]
    sites.append(site("site5", CA.issue_cert(HOST), "localhost", ca_file="ca.pem"))
    sites.append({"name": "site6", "url": serve().url("/feed").replace("http:", "https:")})
    lines = corpus.configure(*sites).run(expect=1).err.splitlines()
    for number, reason in enumerate([*certificates, "is for another host", "TLS failed: "]):
        assert any(f"site{number}" in line and reason in line for line in lines), (reason, lines)
    assert corpus.paths() == []


def test_a_ca_file_may_hold_a_root_an_intermediate_or_the_servers_own_certificate(site, corpus):
    intermediate, own = OTHER_CA.create_child_ca(), self_signed()
    bare = intermediate.issue_cert(HOST)
    bare = trustme.LeafCert(bare.private_key_pem.bytes(), bare.cert_chain_pems[0].bytes(), [])
    intermediate.cert_pem.write_to_path(corpus.folder / "intermediate.pem")
    own.cert_chain_pems[0].write_to_path(corpus.folder / "own.pem")
    corpus.configure(
        site("a", CA.issue_cert(HOST), ca_file="ca.pem"),
        site("b", bare, ca_file="intermediate.pem"),
        site("c", own, "localhost", ca_file="own.pem"),
    ).run()
    assert corpus.paths() == ["/news/a", "/news/b", "/news/c"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("obeys_robots", [True, False])
def test_no_other_site_trusts_a_ca_file_even_on_the_same_server(serve, corpus, order, obeys_robots):
    web = serve(tls=serving(CA.issue_cert(HOST)))
    (corpus.folder / "ca.pem").write_bytes(PEM)
    trusting, other = ({"url": web.url(path), "crawler": "Download"} for path in web.publish([1, 2]))
    sites = [trusting | {"ca_file": "ca.pem"}, other][::order]
    corpus.configure(*sites, Crawler={"number_of_parallel_crawlers": 1}, Scrapy={"ROBOTSTXT_OBEY": obeys_robots})
    assert "unknown issuer" in corpus.run(expect=1).err
    assert corpus.paths() == web.requested("/news") == ["/news/1"]


@pytest.mark.parametrize("roots", ["certifi", "the system's"])
def test_crawls_downloads_and_uploads_trust_the_same_roots(site, serve, corpus, tmp_path, roots):
    if roots == "certifi":
        (tmp_path / "certifi.py").write_text(f"def where(): return {str(corpus.folder / 'ca.pem')!r}")
        env = {"PYTHONPATH": f"{tmp_path}:{__file__.rpartition('/tests/')[0]}"}
    else:
        env = {"SSL_CERT_FILE": str(corpus.folder / "ca.pem")}
    tls = serving(CA.issue_cert(HOST))
    mirror = serve(tls=tls)
    mirror["/crawl-data/CC-NEWS/2024/03/warc.paths.gz"] = gzip.compress(
        b"crawl-data/CC-NEWS/2024/03/CC-NEWS-20240306000000-00001.warc.gz"
    )
    listing = ("cc-news", "--since", "2024-03", "--until", "2024-03", "--dry-run")
    with closing(InternetArchive(tls)) as archive:
        archive.ingests_at_once = False
        sections = {"Warc": archive.settings, "CcNews": {"base_url": mirror.url()}}
        corpus.configure(site("a", CA.issue_cert(HOST)), Scrapy={"ITEM_PIPELINES": ONLY_WARC}, **sections)
        assert "1 new" in corpus.run(env=env).out
        assert archive.staged
        corpus.run(*listing, env=env)
        for command in (listing, ("ctl", "upload")):
            refused = corpus.run(*command, expect=1)
            assert "name the issuer's certificate file in SSL_CERT_FILE" in refused.out + refused.err


def loaded(corpus, content):
    if content is not None:
        (corpus.folder / "ca.crt").write_bytes(content)
    configuration = load(corpus.configure({"url": "https://gazette.test/", "ca_file": "ca.crt"}).folder)
    return configuration.read_sites()[0], configuration.settings


@pytest.mark.parametrize(
    "content",
    [
        DER,
        "# Főtanúsítvány\n".encode("utf-8-sig") + PEM.replace(b"\n", b"\r\n"),
        PEM.decode().encode("utf-16"),
        CA.private_key_pem.bytes() + PEM,
    ],
    ids=["DER", "Notepad", "PowerShell", "with its key"],
)
def test_a_ca_file_is_read_however_it_was_saved(corpus, content):
    assert loaded(corpus, content)[0].authorities == PEM.decode()


@pytest.mark.parametrize(
    "content", [None, b"", b"<html>404</html>", PEM[:300] + PEM[365:], CA.private_key_pem.bytes()], ids=range(5)
)
def test_a_ca_file_without_a_certificate_is_refused_at_load(corpus, content):
    with pytest.raises(ConfigError, match=r"entry 1.*ca_file: .*ca\.crt"):
        loaded(corpus, content)


def test_another_certificate_changes_the_access_digest_alone(corpus):
    before, after = (digests(*loaded(corpus, each), None) for each in (PEM, OTHER_CA.cert_pem.bytes()))
    assert [part for part in before if before[part] != after[part]] == ["access"]
