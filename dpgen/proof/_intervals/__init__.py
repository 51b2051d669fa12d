"""From a theorem to an interval in numbers. This needs numpy, so it is imported only when used."""
