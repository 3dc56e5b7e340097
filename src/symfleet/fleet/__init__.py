"""Masters and workers as state machines over typed messages, and the MPI adapter that runs them."""
