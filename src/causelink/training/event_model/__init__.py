"""The bundled event model: each sentence is read once, and all pairs are scored from that."""
