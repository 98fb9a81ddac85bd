"""Reading typed equations as arithmetic. Nothing here runs the text as Python.

    text -> tokens, latex -> statements -> derivatives, outline -> numerals, words, expression -> isolate -> evaluate

`equations.read_equations` takes a text through these steps, and `starts.start_state` adds the start values.
`tables.read_table` reads rows of numbers with the same arithmetic.
"""
