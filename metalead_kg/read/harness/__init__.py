"""What the readers of evaluation tools' files share: the tools' ids as the literature's names."""
