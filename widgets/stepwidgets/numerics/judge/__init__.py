"""The verdict on a run of any differential equation. It says only what the run has shown.

    reference -> observations -> finding -> explanation -> tested advice -> wording

`solvers`, `sizes` and `reference` find the true solution. `observations` measures the run beside it, and
`predictions` says what the eigenvalues expect. `decision` arrives at a `finding`, with the tests in
`instability`, `settling` and `excuses`. `wording` speaks, and `verdict` joins them all.
"""
