#!/usr/bin/env python3
"""Draws the pictures and maps of this game, with Pillow. font.py builds its typeface."""
import garden
import islands
import sprites

for part in sprites, islands, garden:
    part.build()
