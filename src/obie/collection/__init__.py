"""The documents' facts as one body of knowledge."""
