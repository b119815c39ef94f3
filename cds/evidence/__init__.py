"""Picks the fact for each input from a chart, and keeps the evidence for it."""
