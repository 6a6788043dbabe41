"""Facts as a NetworkX graph."""

from __future__ import annotations

from tempfile import TemporaryFile
from typing import TYPE_CHECKING, BinaryIO, cast

from obie.documents.reading import Input
from obie.extras import require
from obie.project import Project

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def to_graph(project: Project, *inputs: Input) -> MultiDiGraph[str]:
    """The knowledge base or, given inputs, their facts, with the nodes and edges of the GraphML output."""
    require("networkx", "graph", "A graph")
    import networkx

    with TemporaryFile() as file:
        project.export(cast(BinaryIO, file), *inputs, format="graphml")
        if not file.tell():  # None of the inputs could be used.
            return networkx.MultiDiGraph()
        file.seek(0)
        return cast("MultiDiGraph[str]", networkx.read_graphml(file, force_multigraph=True))
