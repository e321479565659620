"""Opens a store by the name of its pipeline, or by the word that commands have for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError
from newscrawl.names import choose
from newscrawl.registry import FILE_STORES, STORES, Medium, imported
from newscrawl.storage.store import Store

# The extra that installs each optional client library.
_EXTRAS = {"psycopg": "postgresql", "redis": "redis"}


def make_store(name: str, configuration: Configuration) -> Store:
    try:
        store: Store = imported(STORES[name].store)(configuration)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        raise ConfigError(f"{name} needs {error.name}: pip install 'newscrawl[{_EXTRAS[error.name]}]'") from None
    return store


@contextmanager
def open_store(name: str, configuration: Configuration) -> Iterator[Store]:
    store = make_store(name, configuration)
    try:
        store.open()
        yield store
    finally:
        store.close()


def named_stores(words: Sequence[str], everything: Sequence[str]) -> list[str]:
    """The pipelines that the user's words stand for. `all`, or no word, stands for `everything`."""
    meanings = {"all": everything, "files": FILE_STORES, **{spec.word: [name] for name, spec in STORES.items()}}
    try:
        named = {name for word in words or ["all"] for name in meanings[choose("store", word, meanings)]}
    except ValueError as error:
        raise ConfigError(str(error)) from None
    return [name for name in STORES if name in named]


def described(name: str, configuration: Configuration) -> str:
    """Where a store is, for a user who is about to change it."""
    spec = STORES[name]
    if spec.medium is Medium.SERVER:
        return str(getattr(configuration.settings, spec.word))
    place = f" in {configuration.save_path.root}" if spec.medium is Medium.LOOSE_FILES else ""
    return f"the {spec.word.upper()} files{place}"
