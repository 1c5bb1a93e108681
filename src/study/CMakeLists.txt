netfit_module(study USES core graph models data loss store)
