"""All of ORKG: results in its shape, its three file formats, and uploads."""
