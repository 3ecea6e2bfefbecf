"""spaCy, pandas and Ray. Each is an extra, imported only when it is used."""
