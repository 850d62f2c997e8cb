from metalead_kg.graph.results import NO_PAPER

__all__ = ["NO_PAPER"]
