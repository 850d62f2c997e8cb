"""The public classes and functions. Import them from `metalead_kg`."""
