"""What `import dcnet` offers: loading, training, evaluating and streaming."""
