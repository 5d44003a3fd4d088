"""The interest tree: incremental conceptual clustering after WebDCC, as Godoy and Amandi use it."""
