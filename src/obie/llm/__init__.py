"""An LLM as a teacher. Nothing here runs unless the user names an endpoint, and extraction never does."""
