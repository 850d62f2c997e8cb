"""A module for each kind of page. A page is a function from a request to a reply, and knows nothing of HTTP."""
