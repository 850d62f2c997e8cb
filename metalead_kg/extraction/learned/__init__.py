"""The engine `tables`: small models that label a table one question after another."""
