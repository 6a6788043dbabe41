"""Ways into the knowledge base: questions, watch lists, topics, paths, trends, and what the ontology lacks."""
