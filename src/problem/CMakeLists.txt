netfit_module(problem USES core graph models data)
