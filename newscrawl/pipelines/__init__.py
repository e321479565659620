"""The steps that `ITEM_PIPELINES` names, as `newscrawl.pipelines.NAME`. Each store in the registry is one."""

from newscrawl.pipelines.item import Item
from newscrawl.pipelines.steps import ArticleMasterExtractor, DateFilter
from newscrawl.pipelines.stores import StorePipeline, store_pipeline
from newscrawl.registry import STORES

__all__ = ["ArticleMasterExtractor", "DateFilter", "Item"]


def __getattr__(name: str) -> type[StorePipeline]:
    if name not in STORES:
        raise AttributeError(name)
    return store_pipeline(name)
