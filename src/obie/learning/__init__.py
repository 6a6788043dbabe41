"""From what people said to a domain, and measuring the result."""
