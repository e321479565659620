"""The two calls that an upload needs: a PUT to the Archive's S3-like API, and a read of its metadata API."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

import httpx

from newscrawl.config.secrets import reveal
from newscrawl.errors import ConfigError, StoreError
from newscrawl.fetching.proxies import proxy_for
from newscrawl.fetching.tls import certificate_fault_behind, client_context
from newscrawl.urls import registered_domain
from newscrawl.version import __version__
from newscrawl.warc.output.section import WarcSection

MOST_REDIRECTS = 5
# The Archive answers a PUT only once it has stored the whole file.
_TIMEOUT = httpx.Timeout(300, connect=30)
# An error's message may quote the request, and with it a key. Its code is enough.
_ERROR_CODE = re.compile(r"<Code>([A-Za-z]{1,60})</Code>")


class InternetArchive:
    """A client of the Archive. `SPAM` and `DARK` describe the refusals that no further try overcomes."""

    SPAM = "the Internet Archive takes the upload for spam, which waiting does not change"
    DARK = "the Internet Archive has taken the item offline (darkened it), so it takes no upload"

    def __init__(self, settings: WarcSection) -> None:
        self._settings = settings
        keys = [reveal(getattr(settings, name), f"[Warc] {name}") or "" for name in ("access_key", "secret_key")]
        if not all(re.fullmatch(r"[!-~]+", key) for key in keys):
            raise ConfigError("[Warc] access_key or secret_key is empty, or holds a space or a character beyond ASCII")
        self._login = f"LOW {':'.join(keys)}"
        logging.getLogger("httpx").setLevel(logging.WARNING)

    def checksums(self, item: str) -> dict[str, str] | None:
        """The MD5 of each file that the Archive has taken in, which can be hours after its upload. None if dark."""
        with self._client(self._settings.metadata_url, f"read the Internet Archive's item {item}") as client:
            response = _checked(client.get(f"{self._settings.metadata_url}/{item}", follow_redirects=True))
            try:
                # The record of an item that does not exist is empty.
                record = dict(response.json())
                if record.get("is_dark"):
                    return None
                return {each["name"]: each.get("md5") for each in record.get("files", [])}
            except (ValueError, TypeError, KeyError):
                raise httpx.HTTPError("the answer is not an item's record") from None

    def put(
        self, item: str, name: str, size: int, md5: str, content: Callable[[], Iterable[bytes]], item_size: int
    ) -> str | None:
        """Gives the cause if the Archive refuses the file for good. Any other failure is a `StoreError`."""
        headers = {
            "Authorization": self._login,
            "Content-Length": str(size),
            # In hexadecimal, as the Archive's own client sends it. Amazon's S3 takes Base64.
            "Content-MD5": md5,
            "x-archive-auto-make-bucket": "1",
            # The Archive puts a new item on a disk that has this much room.
            "x-archive-size-hint": str(item_size),
            **dict(self._metadata(item)),
        }
        url = httpx.URL(f"{self._settings.upload_url}/{item}/{name}")
        with self._client(str(url), f"upload {name} to the Internet Archive") as client:
            for _ in range(MOST_REDIRECTS):
                response = client.put(url, headers=headers, content=content())
                if response.status_code not in (307, 308) or not response.next_request:
                    break
                # The Archive redirects to its other servers, which need the keys too. Nobody else may have them.
                if _owner(onward := response.next_request.url) != _owner(url):
                    raise httpx.HTTPError(f"it redirects to {onward.scheme}://{onward.netloc.decode()}")
                url = onward
            # Only the text sets these apart from a busy Archive's 503 SlowDown, and from a wrong key's 403.
            if response.status_code == httpx.codes.SERVICE_UNAVAILABLE and "appears to be spam" in response.text:
                return self.SPAM
            if response.status_code == httpx.codes.FORBIDDEN and "taken offline" in response.text:
                return self.DARK
            _checked(response)
        return None

    def _metadata(self, item: str) -> Iterator[tuple[str, str]]:
        """The Archive reads these only when it makes the item."""
        fields = {"mediatype": ("web",), "title": (item,), **self._settings.upload_metadata}
        for name, values in fields.items():
            for number, value in enumerate(values, 1):
                yield f"x-archive-meta{number:02}-{name.replace('_', '--')}", f"uri({quote(value)})"

    @contextmanager
    def _client(self, url: str, task: str) -> Iterator[httpx.Client]:
        tls, address = client_context(), proxy_for(url)
        proxy = address and httpx.Proxy(address, ssl_context=tls if address.startswith("https:") else None)
        agent = {"User-Agent": f"newscrawl/{__version__}"}
        try:
            with httpx.Client(timeout=_TIMEOUT, headers=agent, verify=tls, proxy=proxy, trust_env=False) as client:
                yield client
        except httpx.HTTPError as error:
            cause = certificate_fault_behind(error) or str(error) or type(error).__name__
            raise StoreError(f"cannot {task}: {cause}") from None


def _checked(response: httpx.Response) -> httpx.Response:
    if not response.is_success:
        code = _ERROR_CODE.search(response.text)
        raise httpx.HTTPError(
            f"{response.status_code} {code[1] if code else httpx.codes.get_reason_phrase(response.status_code)}"
        )
    return response


def _owner(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, registered_domain(url.host), url.port
