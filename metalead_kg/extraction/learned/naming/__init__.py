"""Writes down what the models have settled: words with roles become names, subsets and conditions."""
