"""Finds what would corrupt a leaderboard, and lays corrections over single results."""
