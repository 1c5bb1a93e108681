netfit_module(report USES core graph models store)
