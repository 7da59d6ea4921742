"""Methods in floats and arrays, for what has no closed form. Their results leave as numbers with a bound."""
