"""The commands of tools/dev. They use the standard library only."""
