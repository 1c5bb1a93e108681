netfit_module(fit USES core graph models data loss study store engine sweep)
