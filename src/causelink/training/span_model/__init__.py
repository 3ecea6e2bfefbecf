"""The bundled span model's method."""
