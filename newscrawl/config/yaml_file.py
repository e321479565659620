"""Reads corpusbuilder's YAML files."""

from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yaml import Node

# How many values and characters the aliases of a file may add to it.
MOST_REPEATED = 1_000_000


def read_yaml(path: Path) -> dict[str, object]:
    """The names and values in a file, or a `ValueError`."""
    import yaml

    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        with path.open("rb") as file:
            loader = yaml.SafeLoader(file)
            root = loader.get_single_node()
        # An alias is cheap to read, but whatever merges, checks or prints the values goes through each repetition.
        if root and _size(root, {}) > path.stat().st_size + MOST_REPEATED:
            raise ValueError(f"its aliases (*name) contain themselves or repeat more than {MOST_REPEATED:,} characters")
        document = root and loader.construct_document(root)
    except OSError as error:
        raise ValueError(error.strerror) from None
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1} " if error.problem_mark else ""
        raise ValueError(f"{line}is not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, RecursionError):
        raise ValueError("is not YAML in UTF-8") from None
    if not isinstance(document, dict):
        raise ValueError("expected lines of the form name: value")
    return {str(name): value for name, value in document.items()}


def _size(node: "Node", sizes: dict[int, float]) -> float:
    """Its values and characters with every alias written out. A node that contains itself has no end."""
    if isinstance(node.value, str):
        return 1 + len(node.value)
    if id(node) not in sizes:
        sizes[id(node)] = inf
        parts = (part for each in node.value for part in (each if isinstance(each, tuple) else (each,)))
        sizes[id(node)] = 1.0 + sum(_size(part, sizes) for part in parts)
    return sizes[id(node)]


def read_named_yaml(path: Path) -> dict[str, object]:
    """For a file that another names: an error says which of the two is meant."""
    try:
        return read_yaml(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
