"""Charts from files, as people have them."""
