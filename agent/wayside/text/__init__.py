"""Words to numbers: terms, latent terms and embeddings."""
