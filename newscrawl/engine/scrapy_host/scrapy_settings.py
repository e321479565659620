"""Scrapy's settings: safe defaults, then the user's, less what the fetcher does in Scrapy's place."""

import logging
from difflib import get_close_matches

from scrapy.settings import BaseSettings
from scrapy.settings import Settings as ScrapySettings

from newscrawl.config.pipelines import BUILT_IN, PREFIX, RESERVATION, is_store, with_reservation
from newscrawl.config.settings import Settings
from newscrawl.pipelines.reservation import ReserveVersion
from newscrawl.pipelines.stores import store_pipeline
from newscrawl.registry import LAST_PIPELINES, STORES, imported

logger = logging.getLogger(__name__)

# The fetcher applies robots.txt, retries, redirects and delays itself, from the same settings. Scrapy's own fail open
# on robots.txt, ignore Retry-After and Crawl-delay, and wait while holding a place that other hosts need.
_REPLACED_MIDDLEWARES = ("Offsite", "RobotsTxt", "UriUserInfo", "Retry", "JsonValidation", "MetaRefresh", "Redirect")
# Only a user's own components, or these settings, can make use of what these middlewares and extensions do.
_FOR_USERS = ("HttpAuth", "DownloadTimeout", "DownloaderStats", "CoreStats")
_USERS_SETTINGS = ("ADDONS", "DOWNLOADER_", "EXTENSIONS", "HTTPAUTH_", "STATS_")
_SWITCHES = {"RemoteControl": "REMOTE_CONTROL_ENABLED", "TelnetConsole": "TELNETCONSOLE_ENABLED"}
_DEFAULTS = {
    "BOT_NAME": "newscrawl",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    "DOWNLOAD_WARNSIZE": 0,
    "LOGSTATS_INTERVAL": 0,
    "LOG_VERSIONS": [],
    "STATS_DUMP": False,
}
_FIXED = {
    "DOWNLOAD_DELAY": 0,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "LOG_INSTALL_ROOT_HANDLER": False,
    "LOG_STDOUT": False,
    "TWISTED_REACTOR_ENABLED": True,
}


def scrapy_settings(settings: Settings, is_offline: bool = False) -> ScrapySettings:
    scrapy = ScrapySettings()
    users = settings.scrapy.model_dump()
    for name in settings.scrapy.model_extra or ():
        if name not in scrapy and (near := get_close_matches(name, list(scrapy), n=1, cutoff=0.85)):
            logger.warning("[Scrapy] %s is not one of Scrapy's settings; did you mean %s?", name, near[0])
    scrapy.setdict(_DEFAULTS | {"DOWNLOAD_VERIFY_CERTIFICATES": settings.crawler.check_certificate})
    scrapy.setdict(users | _FIXED | {"ITEM_PIPELINES": _pipelines(settings.scrapy.ITEM_PIPELINES)})
    # In the base, where a user's own handler outranks it.
    scrapy["DOWNLOAD_HANDLERS_BASE"].update(
        dict.fromkeys(("http", "https"), "newscrawl.engine.scrapy_host.download_handler.Handler")
    )
    middlewares, unused = scrapy["DOWNLOADER_MIDDLEWARES_BASE"], _unused(settings, scrapy)
    for components in (middlewares, scrapy["EXTENSIONS_BASE"]):
        _leave_out(components, unused)
    if is_offline:
        middlewares.clear()
        scrapy["COOKIES_ENABLED"] = False
    elif scrapy.getbool("COMPRESSION_ENABLED"):
        # In the place of Scrapy's own.
        middlewares.set("newscrawl.engine.scrapy_host.unpacking.Unpacker", 590)
    for name in settings.scrapy.ITEM_PIPELINES:
        if name in STORES and (recorder := STORES[name].recorder) and not is_offline:
            # Next to the network, where a response is not yet decompressed.
            middlewares.set(imported(recorder), 950)
    return scrapy


def _unused(settings: Settings, scrapy: ScrapySettings) -> set[str]:
    unused = {*_REPLACED_MIDDLEWARES, "HttpCompression"}
    unused.update(name for name, switch in _SWITCHES.items() if not scrapy.getbool(switch))
    has_own_pipeline = any(name not in (*BUILT_IN, RESERVATION) for name in settings.scrapy.ITEM_PIPELINES)
    if not (has_own_pipeline or any(name.startswith(_USERS_SETTINGS) for name in settings.scrapy.model_extra or ())):
        unused.update(_FOR_USERS)
    return unused


def _leave_out(components: BaseSettings, names: set[str]) -> None:
    """Scrapy would import one that is set to None, and all that it needs."""
    for path in list(components):
        if path.rpartition(".")[2].removesuffix("Middleware") in names:
            del components[path]


def _pipelines(names: tuple[str, ...]) -> dict[object, int]:
    ours: dict[str, object] = {RESERVATION: ReserveVersion} | {name: PREFIX + name for name in BUILT_IN}
    ours |= {name: store_pipeline(name) for name in names if is_store(name)}
    steps = [*(ours.get(name, name) for name in with_reservation(names)), *map(imported, LAST_PIPELINES)]
    return {step: order for order, step in enumerate(steps)}
