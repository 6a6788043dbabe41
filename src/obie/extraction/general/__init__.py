"""The reading that needs no teaching, and that every domain builds on."""
