"""What the kinds that give tables share: `rows` for expressions, `filtering` them, and a `sweep` over a variable."""
