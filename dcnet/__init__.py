"""Tree-structured neural networks on DyNet."""
