"""Stores as commands name them."""

from collections.abc import Sequence

from newscrawl.config.folder import Configuration
from newscrawl.config.pipelines import FILE_STORES, STORES
from newscrawl.errors import ConfigError
from newscrawl.names import choose

_PIPELINES = {
    "files": FILE_STORES,
    "html": ("HtmlFileStorage",),
    "json": ("JsonFileStorage",),
    "warc": ("WarcStorage",),
    "mysql": ("MySQLStorage",),
    "postgresql": ("PostgresqlStorage",),
    "elasticsearch": ("ElasticsearchStorage",),
    "redis": ("RedisStorage",),
}


def named_stores(words: Sequence[str], everything: Sequence[str]) -> list[str]:
    """The pipelines that the user's words stand for. `all`, or no word, stands for `everything`."""
    meanings = {"all": everything, **_PIPELINES}
    try:
        named = {name for word in words or ["all"] for name in meanings[choose("store", word, meanings)]}
    except ValueError as error:
        raise ConfigError(str(error)) from None
    return [name for name in STORES if name in named]


def described(name: str, configuration: Configuration) -> str:
    """Where a store is, for a user who is about to change it."""
    settings = configuration.settings
    places = {
        "HtmlFileStorage": f"the HTML files in {configuration.save_path.root}",
        "JsonFileStorage": f"the JSON files in {configuration.save_path.root}",
        "WarcStorage": "the WARC files",
        "MySQLStorage": settings.mysql,
        "PostgresqlStorage": settings.postgresql,
        "ElasticsearchStorage": settings.elasticsearch,
        "RedisStorage": settings.redis,
    }
    return str(places[name])
