"""A campaign's crashes, run again and grouped by stack."""
