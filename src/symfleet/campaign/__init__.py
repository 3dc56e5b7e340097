"""One campaign from launch to clean-up: its folder, cores, AFL++ instances and MPI ranks."""
