"""Ontology-based information extraction."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from obie.annotations import Annotations, Document
    from obie.collection.values import Filter
    from obie.faults import Fault, ObieError
    from obie.interop.frames import to_frame
    from obie.interop.graphs import to_graph
    from obie.interop.notebook import highlight
    from obie.loading import load
    from obie.project import Project

__all__ = [
    "Annotations",
    "Document",
    "Fault",
    "Filter",
    "ObieError",
    "Project",
    "highlight",
    "load",
    "to_frame",
    "to_graph",
]
_MODULES = {
    "Annotations": "annotations",
    "Document": "annotations",
    "Fault": "faults",
    "Filter": "collection.values",
    "ObieError": "faults",
    "Project": "project",
    "highlight": "interop.notebook",
    "load": "loading",
    "to_frame": "interop.frames",
    "to_graph": "interop.graphs",
}


def __getattr__(name: str) -> object:
    # Importing on first use keeps `obie --help` quick.
    if name not in _MODULES:
        raise AttributeError(f"module 'obie' has no attribute '{name}'")
    return getattr(import_module(f"obie.{_MODULES[name]}"), name)
