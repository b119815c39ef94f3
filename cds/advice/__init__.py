"""The rules that give an action and no score. `rules` lists them."""
