"""Runs the stages in order: for the whole site, for one page, and in a pool of workers."""
