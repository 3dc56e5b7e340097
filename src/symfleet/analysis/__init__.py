"""Statistics, tables, figures and the report, made from a study's stored tables and nothing else."""
