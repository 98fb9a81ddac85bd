"""Reading typed equations as arithmetic. Nothing here runs the text as Python."""
