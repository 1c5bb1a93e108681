netfit_module(loss USES core graph models data)
