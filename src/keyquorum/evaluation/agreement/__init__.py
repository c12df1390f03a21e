"""How far annotators agree. `pairs` and `annotators` need only `References(documents)`; `chance` tags the texts."""
