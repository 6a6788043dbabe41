"""The HTTP API and the workbench's pages. Each route parses its request, calls `Project`, and answers."""
