"""A reader for each format in which other tools save labels. Each gives marked spans and the arrows between them."""
