netfit_module(sweep USES core graph models data loss study store engine)
