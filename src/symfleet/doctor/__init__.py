"""What `symfleet doctor` checks. A check returns what it found, or raises a Problem."""
