"""Language analysis: it knows no ontology and is done once for each text."""
