"""Finds what would corrupt a leaderboard."""
