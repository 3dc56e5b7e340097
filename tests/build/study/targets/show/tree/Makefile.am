bin_PROGRAMS = show
