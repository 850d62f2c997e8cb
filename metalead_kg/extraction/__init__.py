"""From PDFs to results: the engines, and the run that they write."""
