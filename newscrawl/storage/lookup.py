"""Opens a store by the name of its pipeline, or by the word that commands have for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError
from newscrawl.extras import require_extra
from newscrawl.names import choose
from newscrawl.registry import FILE_STORES, STORES, Medium, StoreSpec, imported, store_spec
from newscrawl.storage.custom import CustomStore
from newscrawl.storage.server import ServerSection
from newscrawl.storage.store import Store


def make_store(name: str, configuration: Configuration) -> Store:
    if (spec := STORES.get(name)) is None:
        return CustomStore(name, configuration)
    if spec.needs:
        require_extra(*spec.needs, f"{name} needs {spec.needs[0]}")
    store: Store = imported(spec.store)(configuration)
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
    known = dict.fromkeys([*STORES, *everything])
    meanings = {"all": everything, "files": FILE_STORES, **{store_spec(name).word: [name] for name in known}}
    try:
        named = {name for word in words or ["all"] for name in meanings[choose("store", word, meanings)]}
    except ValueError as error:
        raise ConfigError(str(error)) from None
    return [name for name in known if name in named]


def described(name: str, configuration: Configuration) -> str:
    """Where a store is, for a user who is about to change it."""
    spec = store_spec(name)
    if section := _server_section(spec, configuration):
        return str(section)
    if spec.medium is Medium.SERVER:
        return name
    place = f" in {configuration.save_path.root}" if spec.medium is Medium.LOOSE_FILES else ""
    return f"the {spec.word.upper()} files{place}"


def deleted_by_reset(name: str, configuration: Configuration) -> str:
    spec, place = store_spec(name), described(name, configuration)
    if section := _server_section(spec, configuration):
        return section.deleted_by_reset()
    return f"all that newscrawl wrote to {place}" if spec.medium is Medium.SERVER else place


def _server_section(spec: StoreSpec, configuration: Configuration) -> ServerSection | None:
    section = spec.section and configuration.settings.section(imported(spec.section.model))
    return section if isinstance(section, ServerSection) else None
