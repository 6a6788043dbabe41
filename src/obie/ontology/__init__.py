"""Classes, properties and axioms, and a reader for each format."""

from obie.ontology.model import Class, Ontology, Property
from obie.ontology.reading import CORE_ONTOLOGY, read_ontology

__all__ = ["CORE_ONTOLOGY", "Class", "Ontology", "Property", "read_ontology"]
