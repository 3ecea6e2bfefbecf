"""Turn users' files into documents, one module per format."""
