"""The functions that `dagsmith` exports. They accept paths, and resolve names."""
