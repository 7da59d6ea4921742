"""The disk: recorded reading of a site's files, remembered work, and the output folder."""
