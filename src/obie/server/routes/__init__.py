"""The API's routes, a module for each page of the workbench."""
