"""Operations on a study, one module a task. Pages, routes, commands and the Python API all call these."""
