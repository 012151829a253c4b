"""Liar's Dice: the game, its notation, and house rules as stored data."""
