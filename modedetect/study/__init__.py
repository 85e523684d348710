"""Operations on a study, one module a task: the Python API."""
