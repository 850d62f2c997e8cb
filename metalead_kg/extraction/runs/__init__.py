"""Runs an engine over many PDFs: on several cores or a cluster, each paper once, and in constant memory."""
