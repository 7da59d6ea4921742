"""The accepted numbers: what a page shows, how that is kept, and how a change is found and told."""
