"""Commands that produce the figures in docs/. The product does not import them."""
