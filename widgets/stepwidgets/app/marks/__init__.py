"""Mark the files that students make with "Download my answers"."""
